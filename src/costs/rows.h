/* Costs added up by program, function or line, and paired between two objects. */
#pragma once

#include "costs/costs.h"

enum cost_by {
	COST_BY_PROG,
	COST_BY_FUNC,
	COST_BY_LINE,
};

struct cost_row {
	const char *entry;		/* the program that was run */
	const char *name;		/* the program that holds the code */
	const char *func;		/* NULL by program */
	const struct linked_line *line; /* by line, or NULL */
	const struct bpf_insn *insn;	/* by line, where the object has none; or NULL */
	size_t position;		/* of that instruction */
	double value;			/* for each run; 0 for a row that only the old object has */
	double old;			/* the same in the old object; NAN if none is compared */
};

struct cost_rows {
	struct cost_row *at;
	size_t len, cap;
};

/* The largest come first, or with two objects those that changed most. They point into COSTS. */
void cost_rows_build(struct cost_rows *rows, const struct costs *costs, enum cost_by by);
