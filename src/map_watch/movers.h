/* The full-screen view of "map watch": the keys that changed fastest in the last period. */
#pragma once

#include "base/split.h"
#include "print/screen_list.h"
#include "value/entry_field.h"

struct movers {
	const struct schema *schema;
	VEC(struct field) numbers; /* the fields of the value that can be added up */
	struct strings names;	   /* of those */

	double seconds; /* the length of the period, or 0 before the first has ended */
	uint64_t added, removed, changed;
	VEC(struct mover) fastest;
	double slowest; /* of those, once they have been cut to the most that are kept */
};

/* Opens VIEW to show them, if there is a terminal. */
void movers_open(struct movers *movers, const struct schema *schema, struct screen_list *view);

void movers_start_period(struct movers *movers, double seconds);

/* OLD or NEW is NULL on the side that lacks the key. */
void movers_add(struct movers *movers, const void *key, const void *old, const void *new);

void movers_done(struct movers *movers);
