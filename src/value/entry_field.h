/* A field of a map's entries, as the user names it: key, key.saddr or value.tags[1]. */
#pragma once

#include "value/schema.h"

struct entry_field {
	bool in_key;
	struct field field;
};

/* NAME has LENGTH characters. If there is no such field, the hint lists the real ones. */
int entry_field_find(struct entry_field *found, const struct schema *schema, const char *name,
		     size_t length, struct error *err);

/* Calls VISIT for each field that is not shown as a struct. The name lasts only for the call. */
void entry_fields_each(const struct schema *schema,
		       void (*visit)(void *context, const char *name,
				     const struct entry_field *field),
		       void *context);

/*
 * Gives FIELD, as entry_field_find() found it, another TYPE of the same size. A NULL TYPE removes
 * it from its struct. A field inside an array changes in every element.
 */
void entry_field_replace(struct schema *schema, const struct entry_field *field,
			 const struct type *type);
