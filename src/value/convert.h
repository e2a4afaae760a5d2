/* Converting a key or value from one layout to another. Fields are matched by name. */
#pragma once

#include "value/patch.h"

/* Refuses a change that would alter what a field means, whatever its value. */
int convert_check(const struct layout *from, const struct layout *to, struct error *err);

/* Puts BYTES, which have the layout FROM, into the patch. */
int convert(struct patch *patch, const struct layout *from, const unsigned char *bytes,
	    struct error *err);

/* The same two for a single field. FROM is a field of LAYOUT, and TO of the patch's layout. */
int convert_check_field(const struct field *from, const struct field *to, struct error *err);
int convert_field(struct patch *patch, const struct field *to, const struct layout *layout,
		  const struct field *from, const unsigned char *bytes, struct error *err);
