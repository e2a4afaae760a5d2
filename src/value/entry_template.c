#include "value/entry_template.h"

#include "value/encode_json.h"
#include "value/readable.h"

/* A number with no more digits is below 2^53, so no tool can have rounded it. */
#define MOST_DIGITS 15

static void add_text(struct entry_template *template, const char *text)
{
	memcpy(vec_add_many(&template->text, strlen(text)), text, strlen(text));
}

/* The general encoder must check that the members of a union agree. */
static bool has_simple_fields(const struct type *type)
{
	uint64_t end = 0;

	for (size_t i = 0; i < type->n_fields; i++) {
		const struct field *field = &type->fields[i];

		if (field->offset < end || !json_write_plain_length(field->name))
			return false;
		end = field->offset + field_width(field);
	}
	return readable_has_fields(type) && !type->ambiguous;
}

static void add_field(struct entry_template *template, struct patch *patch,
		      const struct field *field)
{
	if (!has_simple_fields(field->type)) {
		*vec_add(&template->slots) = (struct template_slot){ .text_end = template->text.len,
								     .patch = patch,
								     .field = *field };
		return;
	}
	for (size_t i = 0; i < field->type->n_fields; i++) {
		struct field inner = field_in(field, &field->type->fields[i]);

		add_text(template, i ? ",\"" : "{\"");
		add_text(template, inner.name);
		add_text(template, "\":");
		add_field(template, patch, &inner);
	}
	add_text(template, "}");
}

void entry_template_init(struct entry_template *template, struct patch *key, struct patch *value)
{
	struct field all = whole(key->layout->type);

	add_text(template, "{\"key\":");
	add_field(template, key, &all);
	add_text(template, ",\"value\":");
	all = whole(value->layout->type);
	add_field(template, value, &all);
	add_text(template, "}");
}

/* Each of these returns the position after what it took, or NULL. */
static const char *take_digits(const char *at, const char *end, uint64_t most, uint64_t *number)
{
	const char *start = at;
	uint64_t value = 0;

	for (; at < end && (unsigned char)(*at - '0') <= 9; at++)
		value = 10 * value + (*at - '0');
	*number = value;
	return at == start || at - start > MOST_DIGITS || (*start == '0' && at - start > 1) ||
			       value > most ?
		       NULL :
		       at;
}

static const char *take_integer(const struct template_slot *slot, const char *at, const char *end)
{
	const struct type *type = slot->field.type;
	uint64_t number;

	at = take_digits(at, end, UINT64_MAX >> (64 - 8 * type->size + type->is_signed), &number);
	if (type->form == FORM_BIG_ENDIAN)
		number = __builtin_bswap64(number) >> (64 - 8 * type->size);
	if (at)
		bits_store(slot->patch->bytes, slot->field.offset, 8 * (uint64_t)type->size,
			   number);
	return at;
}

static const char *take_ipv4(const struct template_slot *slot, const char *at, const char *end)
{
	uint64_t address = 0, part;

	for (int i = 0; i < 4; i++) {
		if (at == end || *at != (i ? '.' : '"') ||
		    !(at = take_digits(at + 1, end, UINT8_MAX, &part)))
			return NULL;
		address |= part << 8 * i;
	}
	if (at == end || *at != '"')
		return NULL;
	bits_store(slot->patch->bytes, slot->field.offset, 32, address);
	return at + 1;
}

static const char *take_any(const struct template_slot *slot, const char *at, const char *end)
{
	struct error unused;
	cleanup(json_reader_done) struct json_reader json = { .at = at,
							      .end = end,
							      .err = &unused };

	return encode_json_field(slot->patch, &slot->field, &json) ? NULL : json.at;
}

static const char *take_slot(const struct template_slot *slot, const char *at, const char *end)
{
	const struct type *type = slot->field.type;
	const char *next = NULL;

	if (slot->field.bits || slot->patch->layout->is_prefix || slot->patch->layout->btf_hidden)
		return take_any(slot, at, end);
	if (type->form == FORM_ADDRESS)
		next = type->size == 4 ? take_ipv4(slot, at, end) : NULL;
	else if (type->kind == KIND_INT && type->size <= sizeof(uint64_t))
		next = take_integer(slot, at, end);
	return next ?: take_any(slot, at, end);
}

bool entry_template_match(const struct entry_template *template, const char *line, size_t length)
{
	const char *end = line + length;
	size_t done = 0;

	vec_each(slot, &template->slots) {
		size_t size = slot->text_end - done;

		if ((size_t)(end - line) < size ||
		    memcmp(line, template->text.at + done, size) != 0 ||
		    !(line = take_slot(slot, line + size, end)))
			return false;
		done = slot->text_end;
	}
	return (size_t)(end - line) == template->text.len - done &&
	       !memcmp(line, template->text.at + done, end - line);
}

void entry_template_done(struct entry_template *template)
{
	vec_done(&template->text);
	vec_done(&template->slots);
}
