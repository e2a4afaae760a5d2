/* The readable form: true numbers, enum names, text and addresses. encode.h reads it back. */
#pragma once

#include "value/datum.h"

/* A JSON reader that has only doubles, as jq does, keeps integers up to this. */
#define LARGEST_BARE (UINT64_C(1) << 53)

/* Does the readable form restore these very bytes? With IGNORE_PADDING, all that fields hold. */
bool readable_is_exact(const struct layout *layout, const unsigned char *bytes,
		       bool ignore_padding);

/* Writes the readable form, or an array of bytes where that would not be exact. */
void readable_put(struct json_writer *writer, const struct datum *datum);

/* Writes one field's readable form, exact or not. */
void readable_put_field(struct json_writer *writer, const struct datum *datum,
			const struct field *field);

/* Does this struct print as an object of its fields, and not as an address? */
bool readable_has_fields(const struct type *type);
