#include "value/forms.h"

#include <ctype.h>

const char *const given_form_names[] = { "ipv4", "ipv6", "mac", "be", "hex", "text", NULL };

/* An integer in host order becomes plain bytes, so that a number still means the same in it. */
static struct type as_address(const struct type *old)
{
	struct type type = is_big_endian(old) || old->kind >= KIND_ARRAY ?
				   *old :
				   (struct type){ .kind = KIND_BYTES, .size = old->size };

	type.form = FORM_ADDRESS;
	return type;
}

static struct type as_text(const struct type *old)
{
	static const struct type character = { .kind = KIND_INT, .size = 1, .weight = 1 };
	bool has_bytes = old->kind == KIND_ARRAY && old->element->size == 1;

	return (struct type){ .kind = KIND_ARRAY,
			      .form = FORM_TEXT,
			      .size = old->size,
			      .count = old->size,
			      .element = has_bytes ? old->element : &character };
}

static const struct type *finished(struct layout *layout, const struct type *model)
{
	struct type *type = layout_copy_type(layout, model);

	return type_finish(type) ? type : NULL;
}

/* NULL if the form does not suit the type. */
static const struct type *with_form(struct layout *layout, const struct type *old,
				    enum given_form form)
{
	static const uint32_t address_sizes[] = { [AS_IPV4] = 4, [AS_IPV6] = 16, [AS_MAC] = 6 };
	bool is_number =
		old->kind < KIND_ARRAY && old->kind != KIND_FLOAT && is_integer_size(old->size);
	struct type type = { .kind = KIND_INT, .size = old->size, .is_signed = old->is_signed };

	if (form <= AS_MAC && old->size == address_sizes[form]) {
		type = as_address(old);
	} else if (form == AS_TEXT) {
		type = as_text(old);
	} else if (form == AS_BE && is_number) {
		type.form = FORM_BIG_ENDIAN;
	} else if (form == AS_HEX && is_number) {
		type.form = is_big_endian(old) ? FORM_BIG_ENDIAN : FORM_PLAIN;
		type.in_hex = true;
	} else if (old->kind == KIND_ARRAY) {
		type = *old;
		type.form = FORM_PLAIN;
		if (!(type.element = with_form(layout, old->element, form)))
			return NULL;
	} else {
		return NULL;
	}
	type.form_given = true;
	return finished(layout, &type);
}

int schema_give_form(struct schema *schema, const char *name, size_t length, enum given_form form,
		     struct error *err)
{
	struct entry_field found;
	const struct type *type;
	int ret = entry_field_find(&found, schema, name, length, err);

	if (ret)
		return ret;
	type = found.field.bits && form != AS_HEX ?
		       NULL :
		       with_form(found.in_key ? &schema->key : &schema->value, found.field.type,
				 form);
	if (!type)
		return hint(err,
			    fail(err, -EINVAL, "%.*s has %llu bits%s, and cannot be read as %s",
				 (int)length, name, (unsigned long long)field_width(&found.field),
				 found.field.type->kind == KIND_STRUCT ? " in a struct" : "",
				 given_form_names[form]),
			    "ipv4 takes 4 bytes, ipv6 16 and mac 6; be and hex take an integer");
	entry_field_replace(schema, &found, type);
	return 0;
}

/* A name's last word, such as "dst" of "innerDstV6". */
struct name_ending {
	char word[16];
	bool has_version; /* a 4 or 6 follows it, perhaps as v4 or v6 */
};

static struct name_ending ending_of(const char *name)
{
	size_t end = strlen(name), start;
	struct name_ending ending = { .has_version = end && strchr("46", name[end - 1]) &&
						     (end == 1 ||
						      !isdigit((unsigned char)name[end - 2])) };

	end -= ending.has_version;
	end -= ending.has_version && end && tolower((unsigned char)name[end - 1]) == 'v';
	end -= end && name[end - 1] == '_';
	for (start = end; start && isalpha((unsigned char)name[start - 1]); start--)
		if (start < end && isupper((unsigned char)name[start]) &&
		    islower((unsigned char)name[start - 1]))
			break;
	if (end - start >= sizeof(ending.word))
		start = end - sizeof(ending.word) + 1;
	for (size_t i = start; i < end; i++)
		ending.word[i - start] = (char)tolower((unsigned char)name[i]);
	return ending;
}

static bool suggests_address(const struct field *field)
{
	static const char *const sure[] = { "ip",    "vip", "sip",     "dip",	  "srcip",
					    "dstip", "gw",  "gateway", "nexthop", NULL };
	static const char *const likely[] = { "",     "src",  "dst",	 "source",
					      "dest", "real", "backend", NULL };
	const struct type *type = field->type;
	struct name_ending ending = ending_of(field->name);
	bool is_number = type->kind == KIND_INT && !type->is_signed;

	if ((type->size != 4 && type->size != 16) || (!is_number && type->kind < KIND_ARRAY) ||
	    (type->kind == KIND_STRUCT && !ending.has_version))
		return false;
	return is_one_of(ending.word, sure) || ends_with(ending.word, "addr") ||
	       ends_with(ending.word, "address") ||
	       (is_one_of(ending.word, likely) && (ending.has_version || is_big_endian(type)));
}

static bool suggests_text(const struct field *field)
{
	struct name_ending ending = ending_of(field->name);

	return field->type->kind == KIND_ARRAY && field->type->element->size == 1 &&
	       (ends_with(ending.word, "comm") || ends_with(ending.word, "name") ||
		ends_with(ending.word, "path") || streq(ending.word, "task"));
}

static const struct type *guess(struct layout *layout, const struct field *field)
{
	const struct type *old = field->type;
	struct type type = *old;
	struct field *fields;

	if (field->bits || old->form_given ||
	    (old->form != FORM_PLAIN && old->form != FORM_BIG_ENDIAN))
		return old;
	if (suggests_address(field)) {
		type = as_address(old);
	} else if (suggests_text(field)) {
		type = as_text(old);
	} else if (old->n_fields) {
		type.fields = fields = layout_alloc(layout, old->n_fields, sizeof(*fields));
		for (size_t i = 0; i < old->n_fields; i++) {
			fields[i] = old->fields[i];
			fields[i].type = guess(layout, &old->fields[i]);
		}
	} else {
		return old;
	}
	return finished(layout, &type) ?: old;
}

void schema_guess_forms(struct schema *schema)
{
	struct layout *layouts[] = { &schema->key, &schema->value };

	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		struct field all = whole(layouts[i]->type);

		if (all.type->n_fields)
			layout_set_type(layouts[i], guess(layouts[i], &all));
	}
}
