/* "rename" and "drop": converting entries to a layout in which fields are renamed or gone. */
#pragma once

#include "value/entry_field.h"
#include "value/patch.h"

struct field_edits {
	struct field_edit {
		const char *from; /* it ends at an "=" or a NUL */
		const char *to;	  /* NULL to drop the field */
	} *at;
	size_t len, cap;
};

/* It borrows the types of both schemas. */
struct reshape {
	struct schema rest; /* the old fields that keep their names */
	VEC(struct field_move {
		struct entry_field from;
		struct field to;
	}) moves;
	bool changes_key, changes_value;
};

/* EDITS may be NULL. This also refuses what convert_check() does. */
int reshape_init(struct reshape *reshape, const struct schema *from, const struct schema *to,
		 const struct field_edits *edits, struct error *err);

/* Like convert(), for a key or else a value. */
int reshape_convert(const struct reshape *reshape, bool is_key, struct patch *patch,
		    const unsigned char *bytes, struct error *err);

void reshape_done(struct reshape *reshape);
