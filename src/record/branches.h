/* Branch records, as our program on the sampled event sends them. */
#pragma once

#include "record/ranking.h"

struct branches {
	struct ranking pairs;
	uint64_t stacks;    /* that had branches */
	uint64_t spurious;  /* that had none */
	uint64_t failed;    /* that the kernel could not read */
	int failure;	    /* why, the last time */
	uint64_t malformed; /* whose size was no whole number of entries */
	uint64_t lost;
};

/* DATA is a struct branch_message, as far as it was sent, and need not be aligned. */
void branches_add(struct branches *branches, struct symbolizer *symbolizer, const void *data,
		  size_t size);
