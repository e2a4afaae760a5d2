#include "value/readable.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <math.h>

#include "base/text.h"

bool readable_field_is_exact(const unsigned char *bytes, const struct field *field)
{
	const struct type *type = field->type;

	if (!type->may_be_lossy || type->form == FORM_ADDRESS)
		return true;
	if (type->form == FORM_PREFIX)
		return bits_load(bytes, field->offset, 32) <= 8 * (type->size - sizeof(uint32_t));
	if (type->kind == KIND_BOOL)
		return field_load(bytes, field) <= 1;
	if (type->kind == KIND_FLOAT)
		return !isnan(float_load(bytes, field)) ||
		       field_load(bytes, field) == float_bits(NAN, type->size);
	for (size_t i = 0; i < (type->n_fields ?: type->count); i++) {
		struct field part =
			type->n_fields ? field_in(field, &type->fields[i]) : element_of(field, i);

		if (!readable_field_is_exact(bytes, &part))
			return false;
	}
	return !type->ambiguous;
}

bool readable_is_exact(const struct layout *layout, const unsigned char *bytes)
{
	struct field all = whole(layout->type);

	for (size_t i = 0; layout->padding && i < layout->size; i++)
		if (bytes[i] & layout->padding[i])
			return false;
	return readable_field_is_exact(bytes, &all);
}

/* A PREFIX_LENGTH that is negative is left out. */
static void put_address(struct json_writer *writer, const unsigned char *bytes, size_t size,
			long prefix_length)
{
	char text[INET6_ADDRSTRLEN + sizeof("\"/4294967295\"")], *at = text;

	*at++ = '"';
	if (size == 16) {
		at += strlen(inet_ntop(AF_INET6, bytes, at, INET6_ADDRSTRLEN));
	} else if (size == 6) {
		at += sprintf(at, "%02x:%02x:%02x:%02x:%02x:%02x", bytes[0], bytes[1], bytes[2],
			      bytes[3], bytes[4], bytes[5]);
	} else {
		/* inet_ntop() calls sprintf(), which would double the time to save a flow table. */
		for (size_t i = 0; i < size; i++) {
			*at = (char)('0' + bytes[i] / 100);
			at += bytes[i] >= 100;
			*at = (char)('0' + bytes[i] / 10 % 10);
			at += bytes[i] >= 10;
			*at++ = (char)('0' + bytes[i] % 10);
			*at++ = '.';
		}
		at--;
	}
	if (prefix_length >= 0)
		at += sprintf(at, "/%u", (unsigned int)prefix_length);
	*at++ = '"';
	json_write_raw(writer, text, at - text);
}

/* Returns false unless the bytes are text, with nothing after it but zeroes. */
static bool put_text(struct json_writer *writer, const unsigned char *bytes, size_t size)
{
	const char *text = (const char *)bytes;
	size_t length = strnlen(text, size), step;

	for (size_t i = 0; i < length; i += step)
		if (!(step = utf8_length(text + i, length - i)))
			return false;
	if (!bytes_are_zero(bytes + length, size - length))
		return false;
	json_write_string_n(writer, text, length);
	return true;
}

static void put_hex(struct json_writer *writer, u128 value, bool negative)
{
	u128 size = negative ? -value : value;
	char text[40] = "";

	TEXT_APPEND(text, "%s0x%.0" PRIx64 "%0*" PRIx64, negative ? "-" : "",
		    (uint64_t)(size >> 64), size >> 64 ? 16 : 1, (uint64_t)size);
	json_write_string(writer, text);
}

static void put_integer(struct json_writer *writer, const struct datum *datum,
			const struct field *field)
{
	u128 value = datum_integer(datum, field);
	bool is_signed = field->type->is_signed;
	const char *name = enum_name(field, value);

	if (name)
		json_write_string(writer, name);
	else if (field->type->in_hex)
		put_hex(writer, value, is_signed && (s128)value < 0);
	else if (field->type->kind == KIND_BOOL && value <= 1)
		json_write_bool(writer, value);
	else
		put_decimal(writer, value, is_signed,
			    (is_signed && (s128)value < 0 ? -value : value) > LARGEST_BARE);
}

void readable_put_field(struct json_writer *writer, const struct datum *datum,
			const struct field *field)
{
	const unsigned char *bytes = datum->bytes + field->offset / 8;
	const struct type *type = field->type;

	if (is_simple_number(datum, field) && type->form != FORM_ADDRESS && !type->in_hex &&
	    field_load(datum->bytes, field) <= LARGEST_BARE) {
		json_write_u64(writer, field_load(datum->bytes, field));
	} else if (type->form == FORM_ADDRESS) {
		put_address(writer, bytes, type->size, -1);
	} else if (type->form == FORM_PREFIX) {
		put_address(writer, bytes + 4, type->size - 4, (long)bits_load(bytes, 0, 32));
	} else if (type->kind == KIND_STRUCT) {
		json_write_object(writer);
		for (size_t i = 0; i < type->n_fields; i++) {
			struct field part = field_in(field, &type->fields[i]);

			readable_put_field(put_name(writer, &part), datum, &part);
		}
		json_write_end(writer);
	} else if (type->kind == KIND_ARRAY) {
		struct datum unsummed = { .layout = datum->layout, .bytes = datum->bytes };

		if (type->form == FORM_TEXT && put_text(writer, bytes, type->size))
			return;
		json_write_array(writer);
		for (size_t i = 0; i < type->count; i++) {
			struct field part = element_of(field, i);

			readable_put_field(writer, type->form == FORM_TEXT ? &unsummed : datum,
					   &part);
		}
		json_write_end(writer);
	} else if (type->kind == KIND_FLOAT) {
		put_float(writer, datum->bytes, field);
	} else if (type->kind == KIND_BYTES) {
		json_write_hex_bytes(writer, bytes, type->size);
	} else {
		put_integer(writer, datum, field);
	}
}

void readable_put(struct json_writer *writer, const struct datum *datum)
{
	struct field all = whole(datum->layout->type);

	if (datum->n_parts || readable_is_exact(datum->layout, datum->bytes))
		readable_put_field(writer, datum, &all);
	else
		json_write_hex_bytes(writer, datum->bytes, datum->layout->size);
}

bool readable_has_fields(const struct type *type)
{
	return type->kind == KIND_STRUCT && type->form == FORM_PLAIN && type->n_fields;
}
