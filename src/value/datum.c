#include "value/datum.h"

#include <math.h>

static bool is_summable(const struct field *field)
{
	return field->type->kind == KIND_INT && field->type->form == FORM_PLAIN;
}

u128 datum_integer(const struct datum *datum, const struct field *field)
{
	u128 total = 0;

	if (!datum->n_parts || !is_summable(field))
		return field_load(datum->bytes, field);
	for (size_t i = 0; i < datum->n_parts; i++)
		total += field_load(datum->parts + i * datum->stride, field);
	return total;
}

static void copy_first_nonzero(const struct datum *datum, const struct field *field,
			       unsigned char *total)
{
	for (size_t i = 0; i < datum->n_parts; i++) {
		const unsigned char *part = datum->parts + i * datum->stride;
		size_t at = field->offset / 8;

		if (field->bits ? !field_load(part, field) :
				  bytes_are_zero(part + at, field->type->size))
			continue;
		if (field->bits)
			bits_store(total, field->offset, field->bits, field_load(part, field));
		else
			memcpy(total + at, part + at, field->type->size);
		return;
	}
}

static void add_up(struct datum *datum, const struct field *field, unsigned char *total)
{
	const struct type *type = field->type;
	bool has_parts = type->kind >= KIND_ARRAY && type->form == FORM_PLAIN;
	double real = 0;

	for (size_t i = 0; has_parts && i < (type->n_fields ?: type->count); i++) {
		struct field part =
			type->n_fields ? field_in(field, &type->fields[i]) : element_of(field, i);

		add_up(datum, &part, total);
	}
	if (is_summable(field)) {
		u128 sum = datum_integer(datum, field);

		bits_store(total, field->offset, field_width(field), sum);
		datum->overflows |= field_load(total, field) != sum;
	} else if (type->kind == KIND_FLOAT) {
		for (size_t i = 0; i < datum->n_parts; i++)
			real += float_load(datum->parts + i * datum->stride, field);
		bits_store(total, field->offset, field_width(field), float_bits(real, type->size));
	} else if (!has_parts) {
		copy_first_nonzero(datum, field, total);
	}
}

struct datum datum_sum(const struct layout *layout, const void *parts, size_t n_parts,
		       size_t stride, unsigned char *total)
{
	struct datum datum = { .layout = layout,
			       .bytes = memset(total, 0, layout->size),
			       .parts = parts,
			       .n_parts = n_parts,
			       .stride = stride };
	struct field all = whole(layout->type);

	add_up(&datum, &all, total);
	return datum;
}

void put_float(struct json_writer *writer, const unsigned char *bytes, const struct field *field)
{
	bool narrow = field->type->size == sizeof(float);
	double value = float_load(bytes, field);
	char text[32];
	int length;

	if (!isfinite(value)) {
		json_write_string(writer, isnan(value) ? "NaN" :
					  value < 0    ? "-Infinity" :
							 "Infinity");
		return;
	}
	for (int digits = narrow ? 6 : 15;; digits++) {
		length = snprintf(text, sizeof(text), "%.*g", digits, value);
		if ((narrow ? strtof(text, NULL) : strtod(text, NULL)) == value)
			break;
	}
	json_write_raw(writer, text, length);
}

void put_decimal(struct json_writer *writer, u128 value, bool is_signed, bool quoted)
{
	bool negative = is_signed && (s128)value < 0;
	u128 rest = negative ? -value : value;
	char text[48], *end = text + sizeof(text), *start = end;
	uint64_t low;

	if (!quoted && !negative && value <= UINT64_MAX) {
		json_write_u64(writer, (uint64_t)value);
		return;
	}
	if (quoted)
		*--start = '"';
	for (; rest > UINT64_MAX; rest /= 10)
		*--start = (char)('0' + rest % 10);
	low = (uint64_t)rest;
	do {
		*--start = (char)('0' + low % 10);
	} while (low /= 10);
	if (negative)
		*--start = '-';
	if (quoted)
		*--start = '"';
	json_write_raw(writer, start, end - start);
}

const char *enum_name(const struct field *field, u128 value)
{
	for (size_t i = 0; i < field->type->n_enumerators; i++)
		if (field->type->enumerators[i].value == (uint64_t)value)
			return field->type->enumerators[i].name;
	return NULL;
}
