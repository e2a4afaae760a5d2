#include "value/formatted.h"

#include <ctype.h>
#include <inttypes.h>

static void put_hex(struct jw *jw, u128 value, bool plain)
{
	uint64_t high = value >> 64, low = (uint64_t)value;
	char text[40];
	int length = high ? snprintf(text, sizeof(text), "0x%" PRIx64 "%016" PRIx64, high, low) :
			    snprintf(text, sizeof(text), "0x%" PRIx64, low);

	if (plain)
		jw_raw(jw, text, length);
	else
		jw_string(jw, text);
}

static void put_scalar(struct jw *jw, const struct datum *datum, const struct field *field,
		       bool plain)
{
	const struct type *type = field->type;
	/* bpftool knows nothing of byte order. */
	u128 raw = bits_load(datum->bytes, field->offset, field_width(field));
	u128 value = type->form == FORM_PLAIN ? datum_integer(datum, field) : raw;
	const char *name = enum_name(field, value);

	if (field->bits || type->size == sizeof(u128))
		put_hex(jw, datum->overflows ? value : raw, plain);
	else if (type->kind == KIND_BOOL)
		jw_bool(jw, raw);
	else if (name)
		jw_string(jw, name);
	else if (type->kind == KIND_ENUM)
		jw_i64(jw, (int64_t)sign_extended(raw, field_width(field)));
	else if (type->kind == KIND_POINTER && plain && raw)
		put_hex(jw, raw, plain);
	else if (type->kind == KIND_POINTER && plain)
		jw_raw(jw, "(nil)", strlen("(nil)"));
	else
		put_decimal(jw, value, type->is_signed, false);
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

static void put_members(struct jw *jw, const struct datum *datum, const struct field *field,
			bool plain)
{
	const struct type *type = field->type;

	jw_object(jw);
	if (type->section)
		jw_array(jw_key(jw, type->section));
	for (size_t i = 0; i < type->n_members; i++) {
		struct field member = field_in(field, &type->members[i]);

		if (type->section)
			jw_object(jw);
		put_name(jw, &member);
		if (is_simple_number(datum, &member))
			jw_u64(jw, bits_load(datum->bytes, member.offset, field_width(&member)));
		else
			formatted_put(jw, datum, &member, plain);
		if (type->section)
			jw_end(jw);
	}
	if (type->section)
		jw_end(jw);
	jw_end(jw);
}

void formatted_put(struct jw *jw, const struct datum *datum, const struct field *field, bool plain)
{
	const unsigned char *bytes = datum->bytes + field->offset / 8;
	const struct type *type = field->type;
	struct datum unsummed;

	if (datum->n_parts && type->form != FORM_PLAIN) {
		unsummed = (struct datum){ datum->layout, datum->bytes };
		datum = &unsummed;
	}
	if (type->kind == KIND_STRUCT) {
		put_members(jw, datum, field, plain);
	} else if (type->kind == KIND_ARRAY && is_c_string(type, bytes)) {
		jw_string(jw, (const char *)bytes);
	} else if (type->kind == KIND_ARRAY) {
		jw_array(jw);
		for (size_t i = 0; i < type->count; i++) {
			struct field element = element_of(field, i);

			formatted_put(jw, datum, &element, plain);
		}
		jw_end(jw);
	} else if (type->kind == KIND_FLOAT) {
		put_float(jw, datum->bytes, field);
	} else if (type->kind == KIND_BYTES) {
		jw_hex_bytes(jw, bytes, type->size);
	} else {
		put_scalar(jw, datum, field, plain);
	}
}
