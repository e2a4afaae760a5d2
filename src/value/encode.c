#include "value/encode.h"

#include <ctype.h>
#include <stdarg.h>

#include "base/text.h"

/* The path to a failure grows at its front, as the calls return. */
struct encoder {
	struct patch *patch;
	struct scan *scan;
	char path[256];
};

static int encode_value(struct encoder *encoder, const struct field *field);

static printf_like(3) int failed_in(struct encoder *encoder, int code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	text_prepend(encoder->path, sizeof(encoder->path), format, args);
	va_end(args);
	return code;
}

static int encode_object(struct encoder *encoder, const struct field *field)
{
	const struct type *type = field->type;
	struct token name;

	for (size_t i = 0;; i++) {
		int ret = scan_member(encoder->scan, i, &name);
		const struct field *member;
		struct field part;

		if (ret <= 0)
			return ret;
		member = type_field(type, name.text, name.length, i);
		if (!member)
			return fail_no_field(type, &name, encoder->scan->err);
		part = field_in(field, member);
		ret = encode_value(encoder, &part);
		if (ret)
			return failed_in(encoder, ret, ".%s", member->name);
	}
}

/* The elements that are left out become zero. */
static int encode_array(struct encoder *encoder, const struct field *field)
{
	static const struct type byte = { KIND_INT, .size = 1 };
	struct type bytes = { KIND_ARRAY, .element = &byte, .count = field->type->size };
	struct field array = { "", field->offset, 0, field->type };
	struct error *err = encoder->scan->err;
	size_t count;
	int ret;

	if (field->type->kind == KIND_BYTES)
		array.type = &bytes;
	else if (field->type->kind != KIND_ARRAY)
		return fail(err, -EINVAL, "an array is given for what is none");
	for (count = 0; (ret = scan_element(encoder->scan, count)) > 0; count++) {
		struct field element = element_of(&array, count);

		if (count == array.type->count)
			return fail(err, -ERANGE, "there is room for only %u elements",
				    array.type->count);
		ret = encode_value(encoder, &element);
		if (ret)
			return failed_in(encoder, ret, "[%zu]", count);
	}
	if (ret)
		return ret;
	if (array.type == &bytes && count != bytes.count)
		return fail(err, -EINVAL, "expected %u bytes, not %zu", bytes.count, count);
	count *= array.type->element->size;
	patch_fill(encoder->patch, field->offset / 8 + count, field->type->size - count);
	return 0;
}

static int encode_value(struct encoder *encoder, const struct field *field)
{
	char next = scan_peek(encoder->scan);
	struct token token;

	if (next == '{' && field->type->kind != KIND_STRUCT)
		return fail(encoder->scan->err, -EINVAL, "an object is given for what %s",
			    field->type->kind == KIND_BYTES ? "has no BTF to name its fields" :
							      "is no struct");
	if (next == '{')
		return encode_object(encoder, field);
	if (next == '[')
		return encode_array(encoder, field);
	return scan_scalar(encoder->scan, &token) ?:
		       patch_set_token(encoder->patch, field, &token, encoder->scan->err);
}

int encode_json_field(struct patch *patch, const struct field *field, struct scan *scan)
{
	struct encoder encoder;
	int ret;

	/* Not an initializer, which would clear the whole path for each entry of a large file. */
	encoder.patch = patch;
	encoder.scan = scan;
	*encoder.path = '\0';
	ret = encode_value(&encoder, field);
	return ret && *encoder.path ? within(scan->err, ret, "field %s", encoder.path) : ret;
}

bool scan_hex_bytes(struct scan *scan, struct bytes *bytes)
{
	const char *start = scan->at;
	struct token token;
	int ret = scan_peek(scan) == '[';

	bytes->len = 0;
	while (ret > 0 && (ret = scan_element(scan, bytes->len)) > 0) {
		if (scan_scalar(scan, &token) || token.kind != TOKEN_STRING || token.length != 4 ||
		    strncasecmp(token.text, "0x", 2) != 0 ||
		    !isxdigit((unsigned char)token.text[2]) ||
		    !isxdigit((unsigned char)token.text[3]))
			ret = -EINVAL;
		else
			*vec_add(bytes) =
				strtoul((char[]){ token.text[2], token.text[3], 0 }, NULL, 16);
	}
	if (ret || !bytes->len)
		scan->at = start;
	return !ret && bytes->len;
}

int fail_byte_count(const struct patch *patch, size_t count, struct error *err)
{
	return hint(err,
		    fail(err, -EINVAL, "expected %u bytes, not %zu", patch->layout->size, count),
		    "give exactly one word for each byte, or the whole of it as one word");
}

int encode_json(struct patch *patch, struct scan *scan)
{
	struct field all = whole(patch->layout->type);
	auto_vec struct bytes bytes = {};

	if (!scan_hex_bytes(scan, &bytes))
		return patch->layout->btf_hidden ? fail_btf_hidden(scan->err) :
						   encode_json_field(patch, &all, scan);
	if (bytes.len != patch->layout->size)
		return fail_byte_count(patch, bytes.len, scan->err);
	return patch_set_bytes(patch, 0, bytes.at, bytes.len, scan->err);
}
