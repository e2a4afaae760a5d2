/* The global variables of an object. Each is stored in the single value of a data section's map. */
#pragma once

#include "object/object_file.h"
#include "value/layout.h"

struct variables {
	struct variable {
		const char *name;
		struct bpf_map *map;
		uint32_t offset, size, type;
		bool folded; /* const and not volatile, so the compiler has put its value in the
				code */
	} *at;
	size_t len, cap;
};

void variables_find(struct variables *variables, const struct bpf_object *object);

/*
 * Sets a variable's initial value; call it before loading. NAME may include a field or an index, as
 * in "limits.burst".
 */
int variable_set(const struct object_file *file, const char *name, const char *word,
		 struct error *err);

/*
 * Sets each variable that has a field of its name in SECTION, a data section whose value is BYTES.
 * Constants that are not volatile belong to the code, and are left alone. Returns how many it set.
 */
int variables_copy(const struct object_file *file, const struct type *section,
		   const unsigned char *bytes, struct error *err);
