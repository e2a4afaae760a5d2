/* Prints an entry that differs between two maps, in readable form. */
#pragma once

#include "print/out.h"
#include "value/schema.h"

/*
 * In JSON, this adds members to an open object. In plain text, each line starts with LEAD. OLD or
 * NEW is NULL on the side that lacks the key.
 */
void out_difference(struct out *out, const struct schema *schema, const char *lead, const void *key,
		    const void *old, const void *new);
