#include <math.h>

#include "base/clock.h"
#include "bench/bench.h"
#include "profile/profile.h"

/* An interrupt adds thousands of instructions to one run, so average over many runs. */
#define COUNTING_TIME (250 * MILLISECOND)

/* Runs only complete passes over the packets, so that every packet has the same weight. */
static void run_passes(const struct bench *bench, const struct prog *prog)
{
	uint64_t end = now_ns() + COUNTING_TIME;
	struct bpf_test_run_opts test;

	do {
		vec_each(packet, &bench->packets.all)
			packets_run(&bench->packets, prog, packet, NULL, &test);
	} while (now_ns() < end);
}

static int count(const struct bench *bench, struct bench_result *result, struct error *err)
{
	const struct prog *prog = &result->target.prog;
	cleanup(metrics_done) struct metrics metrics = {};
	cleanup(profile_freep) struct profile *profile = NULL;
	cleanup(report_done) struct report report = {};
	struct profile_opts opts = {
		.selectors = &(struct selector){ .by = BY_ID, .id = prog->info.id },
		.n_selectors = 1,
		.metrics = &metrics,
		.required = METHOD_READS_COUNTERS,
	};
	int ret = metrics_parse(&metrics, (const char *[]){ "instructions" }, 1, err);
	const struct report_row *row;

	if (!ret && !metrics.pmus.n_core)
		return fail(err, -ENOENT, "this machine has no PMU");
	ret = ret ?: profile_new(&profile, &opts, err);
	ret = ret ?: profile_start(profile, err);
	if (ret)
		return ret;
	run_passes(bench, prog);
	ret = profile_stop(profile, err) ?: profile_read(profile, &report, err);
	if (ret)
		return ret;
	row = report.progs.at->groups.at->rows.at;
	if (row->unavailable)
		return fail(err, -ENODATA, "%s", row->unavailable);
	result->instructions = row->figures.own;
	return 0;
}

void bench_count_instructions(struct bench *bench)
{
	for (size_t i = 0; i < bench->count; i++) {
		struct error why;

		bench->results[i].instructions = NAN;
		if (count(bench, &bench->results[i], &why))
			bench->results[i].no_instructions =
				xasprintf("%s; " USE_PROG_COUNT, why.message);
	}
}
