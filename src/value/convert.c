#include "value/convert.h"

#include "value/encode_json.h"
#include "value/readable.h"

static bool is_number(const struct type *type)
{
	return type->kind != KIND_BYTES && type->kind < KIND_ARRAY;
}

/* Returns how many bits of an integer the field can hold exactly. */
static uint64_t precision(const struct field *field)
{
	if (field->type->kind != KIND_FLOAT)
		return field_width(field);
	return field->type->size == sizeof(float) ? 24 : 53;
}

int convert_check_field(const struct field *from, const struct field *to, struct error *err)
{
	const struct type *old = from->type, *new = to->type;
	struct field a, b;
	int ret = 0;

	if (old->kind == KIND_INT && new->kind == KIND_INT &&
	    is_big_endian(old) != is_big_endian(new))
		return hint(
			err,
			fail(err, -EINVAL,
			     "the field '%s' is in network order on only one side, so either its number or its bytes would change",
			     to->name),
			"to keep its bytes, add 'as FIELD=be' for the side that is in host order, or restore the output of 'bpfgauge -j map dump'");
	if ((old->form == FORM_TEXT && is_number(new)) || (new->form == FORM_TEXT &&is_number(old)))
		return hint(err,
			    fail(err, -EINVAL,
				 "the field '%s' is text on one side, and a number on the other",
				 to->name),
			    "to keep its bytes, add 'as FIELD=text'");
	if (new->kind == KIND_FLOAT && old->kind < KIND_ARRAY &&precision(from) > precision(to))
		return fail(err, -ERANGE,
			    "the field '%s' would be cut: its new float has less precision",
			    to->name);
	if (old->kind == KIND_ARRAY && new->kind == KIND_ARRAY && old->form != FORM_ADDRESS) {
		a = (struct field){ .name = from->name, .type = old->element };
		b = (struct field){ .name = to->name, .type = new->element };
		return convert_check_field(&a, &b, err);
	}
	for (size_t i = 0; !ret && readable_has_fields(old) && i < old->n_fields; i++) {
		const struct field *new_field =
			type_field(new, old->fields[i].name, strlen(old->fields[i].name), i);

		ret = new_field ? convert_check_field(&old->fields[i], new_field, err) : 0;
	}
	return ret;
}

int convert_check(const struct layout *from, const struct layout *to, struct error *err)
{
	struct type old = *from->type, new = *to->type;

	if (from->btf_hidden || (to->btf_hidden && old.kind != KIND_BYTES))
		return fail_btf_hidden(err);
	/*
	 * Ignore the form in this comparison. Snapshots from earlier releases have FORM_PREFIX on
	 * every trie key of 8 or 20 bytes.
	 */
	old.form = new.form = FORM_PLAIN;
	if (from->is_prefix && old.kind == KIND_STRUCT && new.kind == KIND_STRUCT &&
	    (old.n_fields > 2 || new.n_fields > 2) && !types_equal(&old, &new))
		return fail(
			err, -EINVAL,
			"the fields of the trie's key have changed, and with them what each prefix matches");
	return convert_check_field(&(struct field){ .name = "(all of it)", .type = from->type },
				   &(struct field){ .name = "(all of it)", .type = to->type }, err);
}

/* The field goes through its readable form, so whatever does not fit is refused. */
int convert_field(struct patch *patch, const struct field *to, const struct layout *layout,
		  const struct field *from, const unsigned char *bytes, struct error *err)
{
	cleanup(json_reader_done) struct json_reader json = { .err = err };
	auto_free char *text = NULL;
	struct json_writer writer = {};
	size_t size;

	if (!readable_field_is_exact(bytes, from))
		return fail(
			err, -EINVAL,
			"its bytes have no readable form, so they cannot be converted to another layout");
	if (from->type->kind == KIND_STRUCT && from->type->form == FORM_PLAIN &&
	    !from->type->n_fields)
		return 0;
	writer.file = must(open_memstream(&text, &size));
	readable_put_field(&writer, &(struct datum){ .layout = layout, .bytes = bytes }, from);
	fclose(writer.file);
	json.at = text;
	json.end = text + size;
	return encode_json_field(patch, to, &json);
}

int convert(struct patch *patch, const struct layout *from, const unsigned char *bytes,
	    struct error *err)
{
	const struct layout *to = patch->layout;
	bool untyped = from->type->kind == KIND_BYTES || to->type->kind == KIND_BYTES;
	struct field old = whole(from->type), new = whole(to->type);

	if (untyped && from->size != to->size)
		return fail(err, -EINVAL, "expected %u bytes, not %u", to->size, from->size);
	if (untyped || types_equal(from->type, to->type))
		return patch_set_bytes(patch, 0, bytes, to->size, err);
	return convert_field(patch, &new, from, &old, bytes, err);
}
