/* "hotspots ... object PATH": the inlined function of each line of the sampled programs. */
#pragma once

#include "symbols/code_map.h"
#include "symbols/object_source.h"

struct inlined_lines {
	struct object_source source;		  /* not open if no object was given */
	VEC(const struct inlined_call **) images; /* for each line of each image, or NULL */
};

/*
 * Matches the images that CODE has gained. It fails unless the object is that of at least one
 * program in WANTED, which is NULL for all, and warns of a namesake from another object.
 */
int inlined_lines_update(struct inlined_lines *lines, const struct code_map *code,
			 const struct ids *wanted, struct error *err);

/* NULL for a function's own code. */
const struct inlined_call *inlined_lines_at(const struct inlined_lines *lines, uint32_t image,
					    uint32_t line);

void inlined_lines_close(struct inlined_lines *lines);
