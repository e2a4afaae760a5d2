/*
 * Estimates the overhead of measuring one run, from batches of runs of an empty program. This is
 * pure arithmetic. The overhead is subtracted by figures_of() in tally.c.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* New batches replace the oldest, so that a long profile tracks changes in the machine's speed. */
#define MAX_BATCHES 128

struct batches {
	struct batch {
		double mean;
		uint64_t runs;
	} at[MAX_BATCHES];
	size_t added;
};

/* The overhead of one run, in the metric's unit (ns for time). Both fields are NAN if unknown. */
struct overhead {
	double mean;
	double error; /* half its 95% interval */
	bool has_cold;
	double cold; /* with cold caches; see cold.h */
};

/* A batch of no runs is ignored. */
void batches_add(struct batches *batches, uint64_t total, uint64_t runs);

/* NAN if there are none. */
double batches_median(const struct batches *batches);

/*
 * Returns the mean of the batches, without those far above the median. Timer ticks interrupt the
 * target's runs too, so their cost must stay in the mean to cancel out. A stall of the whole CPU
 * must be left out.
 */
struct overhead batches_overhead(const struct batches *batches);
