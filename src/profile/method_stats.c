/* The stats method: the kernel's own run count and run time, less an empty program's. */
#include "base/cleanup.h"
#include "base/clock.h"
#include "kernel/run_stats.h"
#include "profile/empty.h"
#include "profile/method.h"

#define FIRST_CALIBRATION (60 * MILLISECOND)
#define FEWEST_BATCHES 3

struct calibration {
	struct empty empty;
	struct batches batches;
	struct overhead overhead;
};

struct stats {
	int enabled; /* the descriptor that keeps the statistics on */
	struct calibration xdp, other;
};

static struct calibration *calibration_for(struct stats *stats, const struct target *target)
{
	return target->prog->info.type == BPF_PROG_TYPE_XDP ? &stats->xdp : &stats->other;
}

static int stats_open(struct method *method, struct error *err)
{
	struct stats *stats = method->state = xcalloc(1, sizeof(*stats));

	*stats = (struct stats){ -1, { EMPTY_INIT }, { EMPTY_INIT } };
	stats->enabled = run_stats_enable(err);
	return stats->enabled < 0 ? stats->enabled : 0;
}

static int stats_add(struct method *method, struct target *target, struct error *err)
{
	struct stats *stats = method->state;
	struct calibration *calibration = calibration_for(stats, target);
	const struct prog *prog = target->prog;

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
	if (calibration->empty.prog.fd < 0) {
		int ret = empty_load(&calibration->empty,
				     calibration == &stats->xdp ? EMPTY_XDP : EMPTY_PROGRAM, err);

		if (ret)
			return ret;
	}
	target->state = xcalloc(1, sizeof(struct run_counter));
	return 0;
}

static int measure_batch(struct calibration *calibration, struct error *err)
{
	int fd = calibration->empty.prog.fd;
	struct run_counter counter = {};
	int ret;

	if (fd < 0)
		return 0;
	run_counter_open(&counter, fd);
	ret = empty_run_batch(&calibration->empty, err);
	run_counter_close(&counter, fd);
	batches_add(&calibration->batches, counter.closed.time_ns, counter.closed.runs);
	calibration->overhead = batches_overhead(&calibration->batches);
	return ret;
}

/* The overhead moves with the CPU's speed and its neighbours' load, so it is measured all along. */
static int stats_recalibrate(struct method *method, struct error *err)
{
	struct stats *stats = method->state;

	return measure_batch(&stats->xdp, err) ?: measure_batch(&stats->other, err);
}

static int stats_calibrate(struct method *method, struct error *err)
{
	struct stats *stats = method->state;
	uint64_t deadline = now_ns() + FIRST_CALIBRATION;
	int ret = stats_recalibrate(method, err);

	/* That one warmed up, and sized the rest. */
	stats->xdp.batches.added = stats->other.batches.added = 0;
	for (int i = 0; !ret && (i < FEWEST_BATCHES || now_ns() < deadline); i++)
		ret = stats_recalibrate(method, err);
	return ret;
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
	cell->sums[method->question->metrics.time] = (struct sums){
		.runs = counted.runs,
		.total = counted.time_ns,
		.enabled = counted.time_ns,
		.running = counted.time_ns,
		.overhead = calibration_for(method->state, target)->overhead,
	};
	return 0;
}

static void stats_close(struct method *method)
{
	struct stats *stats = method->state;

	vec_each(target, &method->targets)
		free((*target)->state);
	closep(&stats->enabled);
	empty_close(&stats->xdp.empty);
	empty_close(&stats->other.empty);
	free(stats);
}

const struct method_ops stats_method = {
	.name = "stats",
	.open = stats_open,
	.add = stats_add,
	.calibrate = stats_calibrate,
	.recalibrate = stats_recalibrate,
	.resume = stats_resume,
	.pause = stats_pause,
	.read = stats_read,
	.close = stats_close,
};
