/* Walks a program's instructions, and says where in the source each one is. */
#pragma once

#include "costs/costs.h"

struct source_walk {
	const struct linked_code *code;
	const struct inlines *inlines;
	size_t next;
	const struct func_inlines *func_inlines;

	/* Of the current instruction. */
	size_t at, func;
	const struct inlined_call *inlined; /* may be NULL */
	const struct linked_line *line;	    /* may be NULL */
};

/* Set CODE and INLINES, and zero the rest. This moves to the next instruction, if there is one. */
bool source_walk_next(struct source_walk *walk);

/* The name of the innermost function, whether it was inlined or not. */
const char *source_walk_func(const struct source_walk *walk);
