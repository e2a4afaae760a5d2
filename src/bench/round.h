/*
 * One round of a benchmark. Each run is a separate system call with a fresh packet. The kernel's
 * repeat loop is not used, because it feeds a program its own output, and for XDP it takes tens of
 * milliseconds to start.
 */
#pragma once

#include "bench/state.h"

/* Programs 0 and 1 are the targets, and 2 and 3 are the matching empty programs. */
struct round {
	VEC(double) runs[4]; /* the time of each run, in ns */
	size_t turns;
	uint64_t elapsed; /* in ns, while they ran */
};

static inline size_t empty_index(const struct bench *bench, size_t target)
{
	return target && bench->results[0].target.prog.info.type !=
				       bench->results[1].target.prog.info.type ?
		       3 :
		       2;
}

/* How many of two different programs were loaded already, and so stay at one address. */
static inline size_t fixed_copies(const struct bench *bench)
{
	const struct bench_target *first = &bench->results[0].target,
				  *second = &bench->results[1].target;

	if (bench->count == 1 || first->prog.info.id == second->prog.info.id)
		return 0;
	return !first->spec->path + !second->spec->path;
}

/* Adds runs to ROUND for at least LENGTH ns. */
int round_run(const struct bench *bench, uint64_t length, struct round *round, struct error *err);

void round_done(struct round *round);
