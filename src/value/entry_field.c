#include "value/entry_field.h"

#include <sys/param.h>

#include "value/encode_words.h"
#include "value/readable.h"

struct visitor {
	void (*visit)(void *context, const char *name, const struct entry_field *field);
	void *context;
};

static void visit_below(const struct visitor *visitor, const char *name,
			const struct entry_field *outer)
{
	const struct type *type = outer->field.type;

	if (!readable_has_fields(type))
		visitor->visit(visitor->context, name, outer);
	for (size_t i = 0; readable_has_fields(type) && i < type->n_fields; i++) {
		auto_free char *inner = xasprintf("%s.%s", name, type->fields[i].name);

		visit_below(visitor, inner,
			    &(struct entry_field){
				    .in_key = outer->in_key,
				    .field = field_in(&outer->field, &type->fields[i]) });
	}
}

void entry_fields_each(const struct schema *schema,
		       void (*visit)(void *context, const char *name,
				     const struct entry_field *field),
		       void *context)
{
	struct visitor visitor = { .visit = visit, .context = context };

	if (schema->key.size)
		visit_below(
			&visitor, "key",
			&(struct entry_field){ .in_key = true, .field = whole(schema->key.type) });
	visit_below(&visitor, "value", &(struct entry_field){ .field = whole(schema->value.type) });
}

#define LIST_SIZE 800

static void list_name(void *list, const char *name, const struct entry_field *field)
{
	text_list(list, LIST_SIZE, name);
}

int entry_field_find(struct entry_field *found, const struct schema *schema, const char *name,
		     size_t length, struct error *err)
{
	size_t side = MIN(strcspn(name, ".["), length);
	bool in_key = side == strlen("key") && starts_with(name, "key");
	const struct layout *layout = in_key ? &schema->key : &schema->value;
	char names[LIST_SIZE] = "";
	int ret = -ENOENT;

	*found = (struct entry_field){ .in_key = in_key, .field = whole(layout->type) };
	if (layout->btf_hidden)
		return fail_btf_hidden(err);
	if (layout->size && (in_key || (side == strlen("value") && starts_with(name, "value"))))
		ret = field_follow(&found->field, name + side, length - side, err);
	if (ret != -ENOENT)
		return ret;
	entry_fields_each(schema, list_name, names);
	return hint(err, fail(err, ret, "there is no field '%.*s'", (int)MIN(length, 80), name),
		    "the fields are: %s%s", names,
		    schema->value_has_btf ? "" : "; the map has no BTF, which 'types' can lend it");
}

/* Returns the type of OUTER with the change made, or NULL if TARGET is not in it. */
static const struct type *replace_in(struct layout *layout, const struct field *outer,
				     const struct field *target, const struct type *type)
{
	const struct type *old = outer->type, *changed = NULL;
	struct type *copy;
	size_t index = 0;

	if (target->offset < outer->offset || target->offset - outer->offset > field_width(outer))
		return NULL;
	if (old->kind == KIND_ARRAY && old->element->size) {
		struct field element = element_of(outer, (target->offset - outer->offset) / 8 /
								 old->element->size);

		changed = element.type == target->type && !*target->name ?
				  type :
				  replace_in(layout, &element, target, type);
	}
	for (; index < old->n_fields; index++) {
		struct field inner = field_in(outer, &old->fields[index]);

		if (inner.name == target->name && inner.offset == target->offset) {
			changed = type;
			break;
		}
		if ((changed = replace_in(layout, &inner, target, type)))
			break;
	}
	if (!changed && index == old->n_fields)
		return NULL;
	copy = layout_copy_type(layout, old);
	if (old->kind == KIND_ARRAY) {
		copy->element = changed;
	} else {
		struct field *fields = layout_alloc(layout, old->n_fields, sizeof(*fields));

		copy->fields = memcpy(fields, old->fields, old->n_fields * sizeof(*fields));
		fields[index].type = changed;
		if (!changed)
			memmove(fields + index, fields + index + 1,
				(--copy->n_fields - index) * sizeof(*fields));
	}
	type_finish(copy);
	return copy;
}

void entry_field_replace(struct schema *schema, const struct entry_field *field,
			 const struct type *type)
{
	struct layout *layout = field->in_key ? &schema->key : &schema->value;
	struct field all = whole(layout->type);

	if (field->field.type != layout->type)
		type = replace_in(layout, &all, &field->field, type);
	if (type)
		layout_set_type(layout, type);
}
