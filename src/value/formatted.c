#include "value/formatted.h"

#include <ctype.h>
#include <inttypes.h>

static void put_hex(struct json_writer *writer, u128 value, bool plain)
{
	uint64_t high = value >> 64, low = (uint64_t)value;
	char text[40];
	int length = high ? snprintf(text, sizeof(text), "0x%" PRIx64 "%016" PRIx64, high, low) :
			    snprintf(text, sizeof(text), "0x%" PRIx64, low);

	if (plain)
		json_write_raw(writer, text, length);
	else
		json_write_string(writer, text);
}

static void put_scalar(struct json_writer *writer, const struct datum *datum,
		       const struct field *field, bool plain)
{
	const struct type *type = field->type;
	/* bpftool knows nothing of byte order. */
	u128 raw = bits_load(datum->bytes, field->offset, field_width(field));
	u128 value = type->form == FORM_PLAIN ? datum_integer(datum, field) : raw;
	const char *name = enum_name(field, value);

	if (field->bits || type->size == sizeof(u128))
		put_hex(writer, datum->overflows ? value : raw, plain);
	else if (type->kind == KIND_BOOL)
		json_write_bool(writer, raw);
	else if (name)
		json_write_string(writer, name);
	else if (type->kind == KIND_ENUM)
		json_write_i64(writer, (int64_t)sign_extended(raw, field_width(field)));
	else if (type->kind == KIND_POINTER && plain && raw)
		put_hex(writer, raw, plain);
	else if (type->kind == KIND_POINTER && plain)
		json_write_raw(writer, "(nil)", strlen("(nil)"));
	else
		put_decimal(writer, value, type->is_signed, false);
}

/* Printable ASCII up to a NUL, whatever follows that. */
static bool is_c_string(const struct type *type, const unsigned char *bytes)
{
	size_t length = 0;

	if (!type->element->is_char)
		return false;
	while (length < type->size && isprint(bytes[length]))
		length++;
	return length < type->size && !bytes[length];
}

static void put_members(struct json_writer *writer, const struct datum *datum,
			const struct field *field, bool plain)
{
	const struct type *type = field->type;

	json_write_object(writer);
	if (type->section)
		json_write_array(json_write_key(writer, type->section));
	for (size_t i = 0; i < type->n_members; i++) {
		struct field member = field_in(field, &type->members[i]);

		if (type->section)
			json_write_object(writer);
		put_name(writer, &member);
		if (is_simple_number(datum, &member))
			json_write_u64(writer, bits_load(datum->bytes, member.offset,
							 field_width(&member)));
		else
			formatted_put(writer, datum, &member, plain);
		if (type->section)
			json_write_end(writer);
	}
	if (type->section)
		json_write_end(writer);
	json_write_end(writer);
}

void formatted_put(struct json_writer *writer, const struct datum *datum, const struct field *field,
		   bool plain)
{
	const unsigned char *bytes = datum->bytes + field->offset / 8;
	const struct type *type = field->type;
	struct datum unsummed;

	if (datum->n_parts && type->form != FORM_PLAIN) {
		unsummed = (struct datum){ .layout = datum->layout, .bytes = datum->bytes };
		datum = &unsummed;
	}
	if (type->kind == KIND_STRUCT) {
		put_members(writer, datum, field, plain);
	} else if (type->kind == KIND_ARRAY && is_c_string(type, bytes)) {
		json_write_string(writer, (const char *)bytes);
	} else if (type->kind == KIND_ARRAY) {
		json_write_array(writer);
		for (size_t i = 0; i < type->count; i++) {
			struct field element = element_of(field, i);

			formatted_put(writer, datum, &element, plain);
		}
		json_write_end(writer);
	} else if (type->kind == KIND_FLOAT) {
		put_float(writer, datum->bytes, field);
	} else if (type->kind == KIND_BYTES) {
		json_write_hex_bytes(writer, bytes, type->size);
	} else {
		put_scalar(writer, datum, field, plain);
	}
}
