/* Prints an entry that differs between two maps, in readable form. */
#pragma once

#include "print/out.h"
#include "value/schema.h"

/* OLD or NEW is NULL on the side that lacks the key. */
void out_difference(struct out *out, const struct schema *schema, const void *key, const void *old,
		    const void *new);
