/* The stats method: the kernel's own run count and run time, less an empty program's. */
#include "base/cleanup.h"
#include "base/clock.h"
#include "kernel/run_stats.h"
#include "profile/method.h"
#include "profile/stats_calibration.h"

struct stats {
	int enabled; /* the descriptor that keeps the statistics on */
	struct stats_calibration calibration;
};

static int stats_open(struct method *method, struct error *err)
{
	struct stats *stats = method->state = xcalloc(1, sizeof(*stats));

	*stats = (struct stats){ .enabled = -1, .calibration = STATS_CALIBRATION_INIT };
	stats->enabled = run_stats_enable(err);
	return stats->enabled < 0 ? stats->enabled : 0;
}

static int stats_add(struct method *method, struct target *target, struct error *err)
{
	struct stats *stats = method->state;
	const struct prog *prog = target->prog;
	int ret;

	if (method->question->func)
		return hint(err,
			    fail(err, -EOPNOTSUPP, "the kernel's statistics time whole programs"),
			    "leave out 'func', or use 'method probe'");
	if (prog->info.type == BPF_PROG_TYPE_EXT)
		return hint(
			err,
			fail(err, -EOPNOTSUPP,
			     "%s is an extension, whose runs the kernel bills to the program that it extends",
			     prog->name),
			"use 'method probe', or profile that program");
	ret = stats_calibration_include(&stats->calibration, prog->info.type, err);
	if (!ret)
		target->state = xcalloc(1, sizeof(struct run_counter));
	return ret;
}

static int calibrate(struct method *method, struct error *err)
{
	return stats_calibrate(&((struct stats *)method->state)->calibration, err);
}

/* The overhead moves with the CPU's speed and its neighbours' load, so it is measured all along. */
static int recalibrate(struct method *method, struct error *err)
{
	return stats_recalibrate(&((struct stats *)method->state)->calibration, err);
}

static int stats_resume(struct method *method, struct error *err)
{
	struct stats *stats = method->state;

	if (stats->enabled < 0 && (stats->enabled = run_stats_enable(err)) < 0)
		return stats->enabled;
	method->opened_at = now_ns();
	vec_each(target, &method->targets) {
		run_counter_open((*target)->state, (*target)->prog->fd);
		(*target)->observing = true;
	}
	return 0;
}

static void stats_pause(struct method *method)
{
	struct stats *stats = method->state;

	method->closed_at = now_ns();
	vec_each(target, &method->targets)
		run_counter_close((*target)->state, (*target)->prog->fd);
	closep(&stats->enabled);
}

static int stats_read(struct method *method, struct target *target, struct tally *tally,
		      struct error *err)
{
	struct run_stats counted = run_counter_read(target->state, target->prog->fd);
	struct cell *cell = tally_add_cell(tally, NO_CPU);

	cell->runs = cell->paired = counted.runs;
	cell->sums[method->question->metrics.time] = stats_sums(
		&((struct stats *)method->state)->calibration, target->prog->info.type, &counted);
	return 0;
}

static void stats_close(struct method *method)
{
	struct stats *stats = method->state;

	vec_each(target, &method->targets)
		free((*target)->state);
	closep(&stats->enabled);
	stats_calibration_close(&stats->calibration);
	free(stats);
}

const struct method_ops stats_method = {
	.name = "stats",
	.open = stats_open,
	.add = stats_add,
	.calibrate = calibrate,
	.recalibrate = recalibrate,
	.resume = stats_resume,
	.pause = stats_pause,
	.read = stats_read,
	.close = stats_close,
};
