/* Costs as a table or JSON rows, and as a call tree. */
#pragma once

#include "costs/rows.h"
#include "print/call_tree.h"
#include "print/out.h"

#define COST_JSON_DECIMALS 6

/* What the numbers are called. */
struct cost_names {
	const char *key, *old_key; /* in JSON */
	const char *heading;
	const char *unit; /* such as "instructions" */
	int decimals;
};

/*
 * Prints "change_percent" and "rows". JSON has every row. The table leaves out those that cost
 * nothing or, in a comparison, did not change.
 */
void out_cost_rows(struct out *out, const struct costs *costs, enum cost_by by,
		   const struct cost_names *names);

/* Writes the totals of the only object. CAVEAT may be NULL. */
void costs_write_tree(const struct costs *costs, enum cost_by by, const char *unit,
		      const char *caveat, call_tree_writer write, FILE *file);
