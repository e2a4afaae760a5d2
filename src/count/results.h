/* Turns the counters of an object's programs into results: a cost, and the helpers' calls. */
#pragma once

#include "costs/costs.h"
#include "count/counted_object.h"

struct helper_count {
	const char *helper, *map; /* MAP may be NULL */
	uint64_t count;
};

/* What a program has besides its struct program_cost, which has the same index. */
struct count_result {
	VEC(struct helper_count) calls; /* the most frequent first */
	char *unavailable;		/* why it has no figure, or NULL */
	bool refused;			/* and that is because it could not be counted */
};

struct count_side {
	struct counted_object object;
	struct object_costs *costs;
	VEC(struct count_result) results;
};

/*
 * Adds the result of ENTRY from the last reading, with the programs that it tail-called. The
 * programs that were started meanwhile, ENTRY among them, must be marked as entries.
 */
void count_side_add_entry(struct count_side *side, const struct counted_program *entry);

/* For a program that ran only when it was tail-called: its own instructions since it was loaded. */
void count_side_add_target(struct count_side *side, const struct counted_program *target);

void count_side_add_missing(struct count_side *side, const char *name, const char *reason);

void count_side_close(struct count_side *side);
