/*
 * Finds the inlined functions of a loaded program, in the object that it was loaded from.
 *
 * The verifier rewrites a program's instructions, but keeps its line records, apart from those of
 * dead code. So the records of each loaded function must all be in the object's function of that
 * name, in the same order. That both checks the object, and gives each record its place in the
 * DWARF.
 */
#pragma once

#include "kernel/btf.h"
#include "kernel/image.h"
#include "symbols/inlines.h"

struct object_source {
	const char *path;
	struct inlines inlines;
	struct btf *btf;
	struct section_records {
		struct section_record *at;
		size_t len, cap;
	} funcs, lines;
};

int object_source_open(struct object_source *source, const char *path, struct error *err);

bool object_source_has_func(const struct object_source *source, const char *name);

/* Fills INLINED, which has an element for each line of IMAGE. Fails if it is of another object. */
int object_source_match(const struct object_source *source, const struct image *image,
			const struct inlined_call **inlined, struct error *err);

void object_source_close(struct object_source *source);
