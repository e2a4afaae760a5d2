/* The stats method: the kernel's own run count and run time. */
#include "profile/method.h"

static int stats_open(struct method *method, struct error *err)
{
	auto_close int fd = run_stats_enable(err);

	return fd < 0 ? fd : 0;
}

static int stats_add(struct method *method, struct target *target, struct error *err)
{
	if (method->opts->func)
		return hint(err,
			    fail(err, -EOPNOTSUPP, "the kernel's statistics time whole programs"),
			    "leave out 'func', or use 'method probe'");
	if (target->prog.info.type == BPF_PROG_TYPE_EXT)
		return hint(
			err,
			fail(err, -EOPNOTSUPP,
			     "%s is an extension, whose runs the kernel bills to the program that it extends",
			     target->prog.name),
			"use 'method probe', or profile that program");
	return 0;
}

static int stats_resume(struct method *method, struct error *err)
{
	vec_each(target, &method->targets)
		if (!(*target)->observed_since)
			target_start_stats(*target);
	return 0;
}

static void stats_pause(struct method *method)
{
	vec_each(target, &method->targets)
		target_stop_stats(*target);
}

static int stats_read(struct method *method, struct target *target, struct tally *tally,
		      struct error *err)
{
	struct sums time = target_read_stats(target);
	struct bin *bin = tally_add_bin(tally, NO_CPU);

	bin->runs = bin->paired = time.runs;
	bin->sums[method->opts->metrics->time] = time;
	return 0;
}

const struct method_ops stats_method = {
	.name = "stats",
	.flags = METHOD_USES_STATISTICS,
	.open = stats_open,
	.add = stats_add,
	.resume = stats_resume,
	.pause = stats_pause,
	.read = stats_read,
};
