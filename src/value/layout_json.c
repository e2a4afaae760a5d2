#include "value/layout_json.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"

/* A larger key or value would not fit on a snapshot's line. */
#define MAX_SIZE (64 << 20)

/* In the order of their enums. */
static const char *const kinds[] = { "bytes", "int",	 "bool",  "enum",
				     "float", "pointer", "array", "struct" };
static const char *const forms[] = { "", "big_endian", "text", "address", "prefix" };

static void put_enumerators(struct json_writer *writer, const struct type *type)
{
	json_write_object(json_write_key(writer, "names"));
	for (size_t i = 0; i < type->n_enumerators; i++) {
		char value[24];

		snprintf(value, sizeof(value), type->is_signed ? "%" PRId64 : "%" PRIu64,
			 type->enumerators[i].value);
		json_write_string(json_write_key(writer, type->enumerators[i].name), value);
	}
	json_write_end(writer);
}

static void put_type(struct json_writer *writer, const struct field *field)
{
	const struct type *type = field->type;

	json_write_object(writer);
	if (*field->name) {
		json_write_string(json_write_key(writer, "name"), field->name);
		json_write_u64(json_write_key(writer, "bit_offset"), field->offset);
	}
	if (field->bits)
		json_write_u64(json_write_key(writer, "bits"), field->bits);
	json_write_string(json_write_key(writer, "kind"), kinds[type->kind]);
	json_write_u64(json_write_key(writer, "size"), type->size);
	if (type->form)
		json_write_string(json_write_key(writer, "form"), forms[type->form]);
	if (type->is_signed)
		json_write_bool(json_write_key(writer, "signed"), true);
	if (type->kind == KIND_ENUM)
		put_enumerators(writer, type);
	if (type->kind == KIND_ARRAY) {
		struct field element = whole(type->element);

		json_write_u64(json_write_key(writer, "count"), type->count);
		put_type(json_write_key(writer, "element"), &element);
	}
	if (type->kind == KIND_STRUCT) {
		json_write_array(json_write_key(writer, "fields"));
		for (size_t i = 0; i < type->n_fields; i++)
			put_type(writer, &type->fields[i]);
		json_write_end(writer);
	}
	json_write_end(writer);
}

void layout_to_json(struct json_writer *writer, const struct layout *layout)
{
	struct field all = whole(layout->type);

	put_type(writer, &all);
}

static int index_of(const char *name, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (streq(name, names[i]))
			return (int)i;
	return -1;
}

static bool read_enumerators(struct layout *layout, struct json_object *names, struct type *type)
{
	struct json_object_iter name;
	struct enumerator *next;

	if (!json_object_is_type(names, json_type_object))
		return false;
	type->n_enumerators = json_object_object_length(names);
	type->enumerators = next = layout_alloc(layout, type->n_enumerators, sizeof(*next));
	json_object_object_foreachC(names, name) {
		const char *text = json_member_text(names, name.key);

		if (parse_u64(text + (*text == '-'), 10, UINT64_MAX, &next->value))
			return false;
		next->value = *text == '-' ? -next->value : next->value;
		next++->name = layout_strdup(layout, name.key);
	}
	return true;
}

static const struct type *read_type(struct layout *layout, struct json_object *json, int depth);

static bool read_fields(struct layout *layout, struct json_object *list, struct type *type,
			int depth)
{
	struct field *fields;

	if (!json_object_is_type(list, json_type_array))
		return false;
	type->n_fields = json_object_array_length(list);
	type->fields = fields = layout_alloc(layout, type->n_fields, sizeof(*fields));
	for (size_t i = 0; i < type->n_fields; i++) {
		struct json_object *json = json_object_array_get_idx(list, i);
		uint64_t bits;

		fields[i].name = layout_strdup(layout, json_member_text(json, "name"));
		fields[i].bits = json_member_u64(json, "bits", 128, &bits) ? bits : 0;
		fields[i].type = read_type(layout, json, depth + 1);
		if (!fields[i].type ||
		    !json_member_u64(json, "bit_offset", UINT32_MAX, &fields[i].offset))
			return false;
	}
	return true;
}

static const struct type *read_type(struct layout *layout, struct json_object *json, int depth)
{
	int kind = index_of(json_member_text(json, "kind"), kinds, ARRAY_SIZE(kinds));
	int form = index_of(json_member_text(json, "form"), forms, ARRAY_SIZE(forms));
	struct type *type = layout_alloc(layout, 1, sizeof(*type));
	uint64_t size, count;

	if (depth > LAYOUT_MAX_DEPTH || kind < 0 || form < 0 ||
	    !json_member_u64(json, "size", MAX_SIZE, &size))
		return NULL;
	*type = (struct type){ .kind = kind,
			       .form = form,
			       .size = size,
			       .is_signed = json_object_get_boolean(
				       json_object_object_get(json, "signed")) };
	if (kind == KIND_ENUM &&
	    !read_enumerators(layout, json_object_object_get(json, "names"), type))
		return NULL;
	if (kind == KIND_STRUCT &&
	    !read_fields(layout, json_object_object_get(json, "fields"), type, depth))
		return NULL;
	if (kind == KIND_ARRAY) {
		type->element =
			read_type(layout, json_object_object_get(json, "element"), depth + 1);
		if (!type->element || !json_member_u64(json, "count", MAX_SIZE, &count))
			return NULL;
		type->count = count;
	}
	return type_finish(type) ? type : NULL;
}

int layout_from_json(struct layout *layout, struct json_object *json, struct error *err)
{
	const struct type *type = read_type(layout, json, 0);

	if (!type)
		return fail(err, -EINVAL, "the type layout is damaged");
	layout_set_type(layout, type);
	return 0;
}
