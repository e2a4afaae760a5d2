/* From batches of an empty program's runs to the overhead of measuring one run. Pure arithmetic. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Older batches give way, so that a long profile follows the machine as it is now. */
#define MAX_BATCHES 128

struct batches {
	struct batch {
		double mean;
		uint64_t runs;
	} at[MAX_BATCHES];
	size_t added;
};

/* Both are NAN where unknown. */
struct overhead {
	double mean;
	double error; /* half its 95% interval */
};

/* A batch of no runs is ignored. */
void batches_add(struct batches *batches, uint64_t total, uint64_t runs);

/* NAN if there are none. */
double batches_median(const struct batches *batches);

/*
 * The mean, less any batch far above the median. A timer tick lands in the target's runs as it does
 * in these, so it must stay in, to cancel. A stall of the whole CPU must not.
 */
struct overhead batches_overhead(const struct batches *batches);
