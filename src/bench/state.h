/* A benchmark's inputs and results, which each of its steps reads or adds to. */
#pragma once

#include "bench/target.h"
#include "bench/verdict.h"
#include "input/packets.h"
#include "kernel/retval.h"

struct bench_result {
	struct bench_target target;
	struct retval_counts retvals;
	uint64_t rewritten; /* packets that it changed */
	struct samples own_rounds, overhead_rounds;
	struct timing timing;

	double instructions;   /* per run, or NAN */
	char *no_instructions; /* the reason, if instructions were not counted */
};

struct bench {
	/* Set by the caller. */
	struct bench_result results[2];
	size_t count;
	const struct object_setup *setup;
	struct packets packets; /* the dry run keeps only the packets to be timed */
	double resolution;	/* see verdict.h */

	int cpu;
	uint64_t n_packets;			       /* packets that the kernel accepts */
	uint64_t different_retvals, different_packets; /* packets on which the targets differ */
	uint32_t first_difference;		       /* a packet's number */
	struct samples difference_rounds;
	struct samples placement_rounds; /* the difference of the two empty programs */
	uint64_t opened_at;
	VEC(int) filler_progs;
	uint64_t code_load_ns; /* how long it takes to reload the targets' code alone */
	struct change change;
};

#define BENCH_INIT                                                                              \
	{                                                                                       \
		.results = { { .target = BENCH_TARGET_INIT }, { .target = BENCH_TARGET_INIT } } \
	}
