#include "value/encode_json.h"

#include <ctype.h>
#include <stdarg.h>

#include "base/text.h"

/* After an error, each level of the recursion prepends its field name or index to PATH. */
struct encoder {
	struct patch *patch;
	struct json_reader *json;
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
		int ret = json_read_member(encoder->json, i, &name);
		const struct field *member;
		struct field part;

		if (ret <= 0)
			return ret;
		member = type_field(type, name.text, name.length, i);
		if (!member)
			return fail_no_field(type, &name, encoder->json->err);
		part = field_in(field, member);
		ret = encode_value(encoder, &part);
		if (ret)
			return failed_in(encoder, ret, ".%s", member->name);
	}
}

/* The elements that are left out become zero. */
static int encode_array(struct encoder *encoder, const struct field *field)
{
	static const struct type byte = { .kind = KIND_INT, .size = 1 };
	struct type bytes = { .kind = KIND_ARRAY, .element = &byte, .count = field->type->size };
	struct field array = {
		.name = "", .offset = field->offset, .bits = 0, .type = field->type
	};
	struct error *err = encoder->json->err;
	size_t count;
	int ret;

	if (field->type->kind == KIND_BYTES)
		array.type = &bytes;
	else if (field->type->kind != KIND_ARRAY)
		return fail(err, -EINVAL, "an array was given, but the type is not an array");
	for (count = 0; (ret = json_read_element(encoder->json, count)) > 0; count++) {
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
	char next = json_read_peek(encoder->json);
	struct token token;

	if (next == '{' && field->type->kind != KIND_STRUCT)
		return fail(encoder->json->err, -EINVAL, "an object was given, but the type %s",
			    field->type->kind == KIND_BYTES ? "has no BTF to name its fields" :
							      "is not a struct");
	if (next == '{')
		return encode_object(encoder, field);
	if (next == '[')
		return encode_array(encoder, field);
	return json_read_scalar(encoder->json, &token) ?:
		       patch_set_token(encoder->patch, field, &token, encoder->json->err);
}

static int encode_readable(struct patch *patch, const struct field *field, struct json_reader *json)
{
	struct encoder encoder;
	int ret;

	/* Not an initializer, which would clear the whole path for each entry of a large file. */
	encoder.patch = patch;
	encoder.json = json;
	*encoder.path = '\0';
	ret = encode_value(&encoder, field);
	return ret && *encoder.path ? within(json->err, ret, "field %s", encoder.path) : ret;
}

bool read_hex_bytes(struct json_reader *json, struct bytes *bytes)
{
	const char *start = json->at;
	struct token token;
	int ret = json_read_peek(json) == '[';

	bytes->len = 0;
	while (ret > 0 && (ret = json_read_element(json, bytes->len)) > 0) {
		if (json_read_scalar(json, &token) || token.kind != TOKEN_STRING ||
		    token.length != 4 || strncasecmp(token.text, "0x", 2) != 0 ||
		    !isxdigit((unsigned char)token.text[2]) ||
		    !isxdigit((unsigned char)token.text[3]))
			ret = -EINVAL;
		else
			*vec_add(bytes) =
				strtoul((char[]){ token.text[2], token.text[3], 0 }, NULL, 16);
	}
	if (ret || !bytes->len)
		json->at = start;
	return !ret && bytes->len;
}

int fail_byte_count(const struct patch *patch, size_t count, struct error *err)
{
	return hint(err,
		    fail(err, -EINVAL, "expected %u bytes, not %zu", patch->layout->size, count),
		    "give exactly one word for each byte, or the whole key or value as one word");
}

int encode_json(struct patch *patch, struct json_reader *json)
{
	struct field all = whole(patch->layout->type);
	auto_vec struct bytes bytes = {};
	const char *start = json->at;

	/* An array of small numbers in hexadecimal looks like bytes, but has fewer elements. */
	if (!read_hex_bytes(json, &bytes) ||
	    (all.type->kind == KIND_ARRAY && bytes.len == all.type->count &&
	     bytes.len != patch->layout->size)) {
		json->at = start;
		return patch->layout->btf_hidden ? fail_btf_hidden(json->err) :
						   encode_readable(patch, &all, json);
	}
	if (bytes.len != patch->layout->size)
		return fail_byte_count(patch, bytes.len, json->err);
	return patch_set_bytes(patch, 0, bytes.at, bytes.len, json->err);
}

int encode_json_field(struct patch *patch, const struct field *field, struct json_reader *json)
{
	return field->type == patch->layout->type ? encode_json(patch, json) :
						    encode_readable(patch, field, json);
}
