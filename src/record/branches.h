/* Branch records, as our program on the sampled event sends them. */
#pragma once

#include "record/ranking.h"

struct branches {
	struct ranking pairs;
	uint64_t stacks;    /* samples with branches */
	uint64_t spurious;  /* samples without branches */
	uint64_t failed;    /* samples whose branches the kernel could not read */
	int failure;	    /* the error code of the last such failure */
	uint64_t malformed; /* messages that were not a whole number of entries */
	uint64_t lost;
};

/* DATA is a struct branch_message, possibly shortened, and need not be aligned. */
void branches_add(struct branches *branches, struct symbolizer *symbolizer, const void *data,
		  size_t size);
