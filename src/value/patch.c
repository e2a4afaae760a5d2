#include "value/patch.h"

#include <sys/param.h>

void patch_init(struct patch *patch, const struct layout *layout)
{
	*patch = (struct patch){ .layout = layout, .bytes = xcalloc(2, layout->size) };
	patch->mask = patch->bytes + layout->size;
}

void patch_reset(struct patch *patch)
{
	memset(patch->bytes, 0, 2 * (size_t)patch->layout->size);
}

void patch_done(struct patch *patch)
{
	free(take_ptr(patch->bytes));
}

bool patch_is_whole(const struct patch *patch)
{
	const unsigned char *padding = patch->layout->padding;

	for (size_t i = 0; i < patch->layout->size; i++)
		if ((patch->mask[i] | (padding ? padding[i] : 0)) != 0xff)
			return false;
	return true;
}

void patch_apply(const struct patch *patch, unsigned char *bytes)
{
	const struct layout *layout = patch->layout;
	/* The gaps between globals may hold data with no name, such as string literals. */
	bool clears = layout->padding && (!layout->type->section || patch_is_whole(patch));

	for (size_t i = 0; i < layout->size; i++)
		bytes[i] = (bytes[i] & ~patch->mask[i] & ~(clears ? layout->padding[i] : 0)) |
			   patch->bytes[i];
}

static int fail_overlap(struct error *err)
{
	return hint(err, fail(err, -EINVAL, "an earlier field gave the same bytes another value"),
		    "give a field once, and only one member of a union unless they agree");
}

int patch_set_bits(struct patch *patch, const struct field *field, u128 value, struct error *err)
{
	uint64_t width = field_width(field);
	u128 given = bits_load(patch->mask, field->offset, width);

	if (given && ((bits_load(patch->bytes, field->offset, width) ^ value) & given))
		return fail_overlap(err);
	bits_store(patch->bytes, field->offset, width, value);
	bits_store(patch->mask, field->offset, width, ~(u128)0);
	return 0;
}

int patch_set_bytes(struct patch *patch, size_t at, const void *bytes, size_t size,
		    struct error *err)
{
	for (size_t i = 0; i < size; i++)
		if ((patch->bytes[at + i] ^ ((const unsigned char *)bytes)[i]) &
		    patch->mask[at + i])
			return fail_overlap(err);
	memcpy(patch->bytes + at, bytes, size);
	patch_fill(patch, at, size);
	return 0;
}

void patch_fill(struct patch *patch, size_t at, size_t size)
{
	memset(patch->mask + at, 0xff, size);
}

int fail_no_field(const struct type *type, const struct token *name, struct error *err)
{
	int ret = fail(err, -ENOENT, "there is no field '%.*s'", (int)MIN(name->length, 80),
		       name->text);
	char names[900] = "";

	type_list_fields(type, names, sizeof(names));
	if (type->kind == KIND_BYTES)
		return hint(
			err, ret,
			"the map has no BTF to name fields: give bytes, a number or an address");
	if (!*names)
		return hint(err, ret, "the type is not a struct: give it as one word");
	return hint(err, ret, "the fields are: %s", names);
}

int fail_btf_hidden(struct error *err)
{
	return hint(
		err,
		fail(err, -EPERM, "the map has types, and reading its BTF needs CAP_SYS_ADMIN"),
		"run it as root; without the types, data can only be given as one word for each byte");
}
