/* A key or value to print: either plain bytes, or the sum of a per-CPU value over all CPUs. */
#pragma once

#include "base/json_writer.h"
#include "value/layout.h"

struct datum {
	const struct layout *layout;
	const unsigned char *bytes;

	/*
	 * For a sum, the per-CPU values. They are kept because a total may overflow its field in
	 * BYTES.
	 */
	const unsigned char *parts;
	size_t n_parts, stride;
	bool overflows;
};

/*
 * Sums the numeric fields over all PARTS. For a field that cannot be summed, such as text, an enum
 * or an address, it takes the first value that is not zero. TOTAL is a buffer of the layout's size,
 * which becomes the datum's bytes.
 */
struct datum datum_sum(const struct layout *layout, const void *parts, size_t n_parts,
		       size_t stride, unsigned char *total);

/* Like field_load(), with the true total for a sum. */
u128 datum_integer(const struct datum *datum, const struct field *field);

static inline struct json_writer *put_name(struct json_writer *writer, const struct field *field)
{
	return field->plain_length ?
		       json_write_plain_key(writer, field->name, field->plain_length) :
		       json_write_key(writer, field->name);
}

/*
 * Most fields are unsigned numbers of a few whole bytes, and printing takes a short cut for them.
 */
static inline bool is_simple_number(const struct datum *datum, const struct field *field)
{
	const struct type *type = field->type;

	return type->kind == KIND_INT && !type->is_signed && type->size <= sizeof(uint64_t) &&
	       !field->bits && !datum->n_parts;
}

/* The shortest decimal that reads back the same; "NaN", "Infinity" or "-Infinity" as a string. */
void put_float(struct json_writer *writer, const unsigned char *bytes, const struct field *field);

/* Writes an integer of up to 128 bits in decimal, as a JSON string if QUOTED. */
void put_decimal(struct json_writer *writer, u128 value, bool is_signed, bool quoted);

/* The name of an enum's VALUE, as field_load() gives it, or NULL. */
const char *enum_name(const struct field *field, u128 value);
