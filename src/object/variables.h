/* The global variables of an object, each of which lies in the one value of a map. */
#pragma once

#include "object/object_file.h"

struct variables {
	struct variable {
		const char *name;
		struct bpf_map *map;
		uint32_t offset, size;
		bool folded; /* const and not volatile, so the compiler has put its value in the
				code */
	} *at;
	size_t len, cap;
};

void variables_find(struct variables *variables, const struct bpf_object *object);

/* Before the object is loaded. NAME may go on into the variable, as "limits.burst" does. */
int variable_set(const struct object_file *file, const char *name, const char *word,
		 struct error *err);
