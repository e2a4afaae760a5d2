/*
 * The functions that the compiler inlined, from an object's DWARF. BTF has only the functions that
 * remain, and the line of each instruction.
 */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"
#include "print/call_tree.h"

/* One place where a function was inlined. */
struct inlined_call {
	char *name;
	const struct inlined_call *caller; /* NULL if it was inlined directly into the function */
};

struct inlines {
	VEC(struct inlined_call *) calls;
	VEC(struct func_inlines {
		char *name;
		VEC(const struct inlined_call *) innermost; /* for each slot of 8 bytes */
	}) funcs;
};

/* Fails if the object has no DWARF that can be read. INLINES is then empty, and can be used. */
int inlines_read(struct inlines *inlines, const char *path, struct error *err);
void inlines_done(struct inlines *inlines);

/* NULL if the DWARF lacks the function. */
const struct func_inlines *inlines_of_func(const struct inlines *inlines, const char *name);

/* SLOT counts from the start of FUNC, which may be NULL. Returns NULL for FUNC's own code. */
static inline const struct inlined_call *inlined_at(const struct func_inlines *func, size_t slot)
{
	return func && slot < func->innermost.len ? func->innermost.at[slot] : NULL;
}

/* Adds a node for CALL and each of its callers below PARENT, and returns the last one. */
size_t inlined_add_to_tree(struct call_tree *tree, size_t parent, const struct inlined_call *call);
