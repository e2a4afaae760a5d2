/* Timing one or two programs by the kernel's test run. An empty program takes turns with them. */
#pragma once

#include "base/file.h"
#include "bench/packets.h"
#include "bench/target.h"
#include "bench/verdict.h"

struct bench_result {
	struct bench_target target;
	VEC(struct retval_count {
		uint32_t retval;
		uint64_t count;
	}) retvals;
	uint64_t rewritten; /* packets that it changed */
	VEC(double) own_rounds, overhead_rounds;
	struct timing timing;

	double instructions;   /* a run, or NAN */
	char *no_instructions; /* why */
};

struct bench {
	/* Set by the caller. */
	struct bench_result results[2];
	size_t count;
	const struct restores *restores;
	struct packets packets; /* the rehearsal leaves those that are timed */
	struct blob context;
	double resolution; /* see verdict.h */

	int cpu;
	uint64_t n_packets; /* that the kernel takes */
	uint64_t too_short, too_long;
	uint64_t other_retvals, other_packets; /* where the two disagree */
	uint32_t first_difference;	       /* a packet's number */
	VEC(double) difference_rounds;
	VEC(int) ballast;
	struct change change;
};

#define BENCH_INIT                                                                              \
	{                                                                                       \
		.results = { { .target = BENCH_TARGET_INIT }, { .target = BENCH_TARGET_INIT } } \
	}

/* Pins us to a CPU, and loads the programs. */
int bench_open(struct bench *bench, struct error *err);

/* Runs each packet once, to see what comes of it. */
int bench_dry_run(struct bench *bench, struct error *err);

/* Repeats rounds until the figures are tight, or for LIMIT ns. */
int bench_time(struct bench *bench, uint64_t limit, struct error *err);

/* Where probes and a PMU allow. */
void bench_count_instructions(struct bench *bench);

void bench_close(struct bench *bench);
