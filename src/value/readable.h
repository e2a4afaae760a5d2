/*
 * Prints keys and values in readable form: numbers in host byte order, enum names, text and
 * addresses. encode_json.h reads this form back.
 */
#pragma once

#include "value/datum.h"

/*
 * The largest integer that is written without quotes. JSON readers that use doubles, such as jq,
 * may round larger ones.
 */
#define LARGEST_BARE (UINT64_C(1) << 53)

/* True if encoding the readable form gives back exactly these bytes. */
bool readable_is_exact(const struct layout *layout, const unsigned char *bytes);

/* The same for the bits of one field, which leaves out padding. */
bool readable_field_is_exact(const unsigned char *bytes, const struct field *field);

/* Writes the readable form, or an array of bytes where that would not be exact. */
void readable_put(struct json_writer *writer, const struct datum *datum);

/* Writes one field's readable form, exact or not. */
void readable_put_field(struct json_writer *writer, const struct datum *datum,
			const struct field *field);

/* True for a struct that is printed as an object with fields, and not as an address. */
bool readable_has_fields(const struct type *type);
