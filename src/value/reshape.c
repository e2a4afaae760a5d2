#include "value/reshape.h"

#include "value/convert.h"

/* A new name with no "key" or "value" in front is in the same struct as the old one. */
static char *full_name(const struct field_edit *edit, size_t from_length)
{
	const char *last = memrchr(edit->from, '.', from_length);

	return strchr(edit->to, '.') || !last || streq(edit->to, "key") ||
			       streq(edit->to, "value") ?
		       xasprintf("%s", edit->to) :
		       xasprintf("%.*s.%s", (int)(last - edit->from), edit->from, edit->to);
}

static int add_move(struct reshape *reshape, const struct entry_field *from, const char *name,
		    const struct schema *to, struct error *err)
{
	struct entry_field new;
	int ret = entry_field_find(&new, to, name, strlen(name), err);

	if (ret)
		return within(err, ret, "in the destination");
	if (new.in_key != from->in_key)
		return fail(err, -EINVAL, "a field cannot move between the key and the value");
	*vec_add(&reshape->moves) = (struct field_move){ .from = *from, .to = new.field };
	return convert_check_field(&from->field, &new.field, err);
}

static int add_edit(struct reshape *reshape, const struct schema *to, const struct field_edit *edit,
		    struct error *err)
{
	size_t length = strcspn(edit->from, "=");
	auto_free char *new_name = edit->to ? full_name(edit, length) : NULL;
	struct entry_field old;
	int ret = entry_field_find(&old, &reshape->rest, edit->from, length, err);
	struct layout *layout = old.in_key ? &reshape->rest.key : &reshape->rest.value;

	if (ret)
		return within(err, ret, "in the source");
	if (memchr(edit->from, '[', length))
		return fail(err, -EINVAL, "only a whole array can be renamed or dropped");
	if (layout->is_prefix)
		return hint(err, fail(err, -EINVAL, "a trie's key cannot be changed in this way"),
			    "a prefix is copied whatever its fields are called, so leave this out");
	if ((old.in_key ? &to->key : &to->value)->type->kind == KIND_BYTES)
		return hint(err,
			    fail(err, -EINVAL, "the destination has no BTF to name its fields"),
			    "lend it some with 'types'");
	*(old.in_key ? &reshape->changes_key : &reshape->changes_value) = true;
	ret = new_name ? add_move(reshape, &old, new_name, to, err) : 0;
	if (old.field.type == layout->type)
		layout_set_type(layout,
				layout_copy_type(layout, &(struct type){ .kind = KIND_STRUCT,
									 .size = layout->size }));
	else
		entry_field_replace(&reshape->rest, &old, NULL);
	return ret;
}

int reshape_init(struct reshape *reshape, const struct schema *from, const struct schema *to,
		 const struct field_edits *edits, struct error *err)
{
	reshape->rest = schema_borrow(from);
	for (size_t i = 0; edits && i < edits->len; i++) {
		const struct field_edit *edit = &edits->at[i];
		int ret = add_edit(reshape, to, edit, err);

		if (ret)
			return within(err, ret, "%s %s", edit->to ? "rename" : "drop", edit->from);
	}
	return convert_check(&reshape->rest.key, &to->key, err) ?:
		       convert_check(&reshape->rest.value, &to->value, err);
}

int reshape_convert(const struct reshape *reshape, bool is_key, struct patch *patch,
		    const unsigned char *bytes, struct error *err)
{
	const struct layout *rest = is_key ? &reshape->rest.key : &reshape->rest.value;
	struct field old = whole(rest->type), new = whole(patch->layout->type);
	int ret;

	if (!(is_key ? reshape->changes_key : reshape->changes_value))
		return convert(patch, rest, bytes, err);
	ret = convert_field(patch, &new, rest, &old, bytes, err);
	vec_each(move, &reshape->moves)
		if (!ret && move->from.in_key == is_key)
			ret = convert_field(patch, &move->to, rest, &move->from.field, bytes, err);
	return ret;
}

void reshape_done(struct reshape *reshape)
{
	schema_done(&reshape->rest);
	vec_done(&reshape->moves);
}
