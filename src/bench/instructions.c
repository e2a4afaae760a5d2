#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "bench/bench.h"
#include "bench/round.h"
#include "profile/report.h"

/* An interrupt adds thousands of instructions to one run, which only many runs make up for. */
#define COUNTING_TIME (250 * MILLISECOND)

/* Whole passes over the packets, so that each counts the same. */
static void run_passes(const struct bench *bench, const struct prog *prog)
{
	uint64_t end = now_ns() + COUNTING_TIME;
	struct bpf_test_run_opts test;

	do {
		vec_each(packet, &bench->packets.all)
			run_packet(bench, prog, packet, NULL, &test);
	} while (now_ns() < end);
}

static int count(const struct bench *bench, struct bench_result *result, struct error *err)
{
	cleanup(question_close) struct question question = { .method = METHOD_PROBE, .duty = 1 };
	cleanup(profile_close) struct profile profile = {};
	cleanup(report_done) struct report report = {};
	const struct prog *prog = &result->target.prog;
	const struct row *row;
	int ret = metrics_parse(&question.metrics, (const char *[]){ "instructions" }, 1, err);

	if (!ret && !question.metrics.pmus.n_core)
		return fail(err, -ENOENT, "this machine has no PMU");
	ret = ret   ?:
		      progs_add(&question.progs,
				&(struct selector){ .by = BY_ID, .id = prog->info.id }, err);
	ret = ret ?: profile_open(&profile, &question, err);
	ret = ret ?: profile_resume(&profile, err);
	if (!ret)
		run_passes(bench, prog);
	profile_pause(&profile);
	ret = ret ?: report_take(&report, &profile, 0, err);
	if (ret)
		return ret;
	row = report.sections.at->rows.at;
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
			bench->results[i].no_instructions = must(strdup(why.message));
	}
}
