/* The arguments that name a map's fields: "where", "sort", "rename" and "drop". */
#pragma once

#include "cmd/map/typing.h"

#define FIELD_GRAMMAR "FIELD := key | value | key.saddr | value.limits.burst | value.tags[1]"

extern const struct param_type param_where;  /* char * */
extern const struct param_type param_field;  /* const char * */
extern const struct param_type param_rename; /* struct field_edits */
extern const struct param_type param_drop;   /* the same */

/* For a struct args that has a struct field_edits called "edits". */
#define EDIT_PARAMS                                              \
	PARAM("rename", param_rename, edits, REPEATS,            \
	      "a field that has a new name in the destination"), \
		PARAM("drop", param_drop, edits, REPEATS,        \
		      "a field that the destination no longer has")
