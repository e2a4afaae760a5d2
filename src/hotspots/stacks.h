/* The tree of samples as stacks of labels, sorted and merged: what a flame graph is made of. */
#pragma once

#include "hotspots/hot_rows.h"

struct label {
	char *name;	    /* safe to show */
	const char *source; /* of a line, or NULL */
	enum {
		LABEL_FUNCTION,
		LABEL_LINE,
		LABEL_KERNEL
	} kind;
};

struct stack {
	VEC(struct label) labels; /* the outermost first */
	struct call_count count;
};

struct stacks {
	struct stack *at;
	size_t len, cap;
};

void stacks_gather(struct stacks *stacks, const struct hotspots *hotspots, enum hot_by by);
void stacks_done(struct stacks *stacks);
