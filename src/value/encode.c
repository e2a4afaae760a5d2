#include "value/encode.h"

#include <ctype.h>
#include <stdarg.h>
#include <sys/param.h>

#include "base/number.h"
#include "base/text.h"
#include "value/readable.h"

/* The path to a failure grows at its front, as the calls return. */
struct encoder {
	struct patch *patch;
	struct scan *scan;
	char path[256];
};

static int encode_value(struct encoder *encoder, const struct field *field);

static printf_like(3) int failed_in(struct encoder *encoder, int code, const char *format, ...)
{
	char path[sizeof(encoder->path)];
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	TEXT_APPEND(path, "%s", encoder->path);
	memcpy(encoder->path, path, sizeof(path));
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

static int encode_field(struct patch *patch, const struct field *field, struct scan *scan)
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

static int fail_byte_count(const struct patch *patch, size_t count, struct error *err)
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
		return encode_field(patch, &all, scan);
	if (bytes.len != patch->layout->size)
		return fail_byte_count(patch, bytes.len, scan->err);
	return patch_set_bytes(patch, 0, bytes.at, bytes.len, scan->err);
}

static int encode_word(struct patch *patch, const struct field *field, const char *word,
		       struct error *err)
{
	cleanup(scan_free) struct scan scan = { word, word + strlen(word), err };
	int ret;

	if (!*word || !strchr("{[\"", *word))
		return patch_set_token(patch, field,
				       &(struct token){ TOKEN_WORD, word, strlen(word) }, err);
	ret = field->type == patch->layout->type ? encode_json(patch, &scan) :
						   encode_field(patch, field, &scan);
	return ret ?: scan_expect_end(&scan);
}

/* A static variable's name, "function.variable", has a dot of its own. */
static int follow_name(struct field *field, struct token *name, const char *end, struct error *err)
{
	size_t first = MIN(strcspn(name->text, ".["), (size_t)(end - name->text));
	const struct field *member;

	for (name->length = first;
	     !(member = type_field(field->type, name->text, name->length, 0));) {
		const char *rest = name->text + name->length;

		if (rest == end || *rest != '.') {
			name->length = first;
			return fail_no_field(field->type, name, err);
		}
		name->length += 1 + MIN(strcspn(rest + 1, ".["), (size_t)(end - rest - 1));
	}
	*field = field_in(field, member);
	return 0;
}

static int follow_index(struct field *field, struct token *index, const char *end,
			struct error *err)
{
	const char *close = memchr(index->text, ']', end - index->text);
	auto_free char *digits = must(strndup(index->text, close ? close - index->text : 0));
	uint64_t number;

	if (field->type->kind != KIND_ARRAY)
		return fail(err, -EINVAL, "an index is given for what is no array");
	if (parse_u64(digits, 10, UINT32_MAX, &number) || number >= field->type->count)
		return fail(err, -ERANGE, "expected an index below %u, in brackets",
			    field->type->count);
	index->length = strlen(digits) + 1;
	*field = element_of(field, number);
	return 0;
}

int field_follow(struct field *field, const char *path, size_t length, struct error *err)
{
	const char *end = path + length;

	while (path < end) {
		struct token step = { TOKEN_WORD, path + 1 };
		int ret = *path == '.' && path[1] == '[' ? 0 :
			  *path == '.'			 ? follow_name(field, &step, end, err) :
			  *path == '['			 ? follow_index(field, &step, end, err) :
					 fail(err, -EINVAL, "expected '.' or '[' after an index");

		if (ret)
			return ret;
		path = step.text + step.length;
	}
	return 0;
}

static bool is_assignment(const char *word)
{
	return word[0] == '.' && strchr(word, '=');
}

static int encode_assignments(struct patch *patch, char *const *words, size_t count,
			      struct error *err)
{
	size_t taken;

	for (taken = 0; taken < count && is_assignment(words[taken]); taken++) {
		const char *word = words[taken];
		struct field field = whole(patch->layout->type);
		size_t length = strcspn(word, "=");
		int ret = field_follow(&field, word, length, err);

		if (ret == -ENOENT)
			return ret;
		ret = ret ?: encode_word(patch, &field, word + length + 1, err);
		if (ret)
			return within(err, ret, "field %.*s", (int)length, word);
	}
	/* With the usual zero, it would match every address. */
	if (patch->layout->is_prefix && bytes_are_zero(patch->mask, sizeof(uint32_t)))
		return hint(err, fail(err, -EINVAL, "a trie's key needs its prefix length"),
			    "name that field too, or write a prefix such as 10.0.0.0/8");
	return (int)taken;
}

/* How many of WORDS, up to LIMIT, strtoul() takes whole: those are what bpftool reads as bytes. */
static size_t count_numbers(char *const *words, size_t limit, int base)
{
	size_t count = 0;
	char *end;

	while (count < limit && (strtoul(words[count], &end, base), *words[count] && !*end))
		count++;
	return count;
}

static int encode_bytes(struct patch *patch, char *const *words, size_t count, int base,
			struct error *err)
{
	size_t size = patch->layout->size, found = count_numbers(words, count, base);

	/* After hexadecimal bytes, "a" and "e" are bpftool's short forms of any and exist. */
	if (found == size + 1 && (streq(words[size], "a") || streq(words[size], "e")))
		found--;
	if (found != size)
		return fail_byte_count(patch, found, err);
	for (size_t i = 0; i < size; i++) {
		long byte = strtol(words[i], NULL, base);

		if (byte < INT8_MIN || byte > UINT8_MAX)
			return hint(
				err, fail(err, -ERANGE, "%s does not fit in a byte", words[i]),
				"a larger number stands alone, as one word for the whole of it");
		patch->bytes[i] = (unsigned char)byte;
	}
	patch_fill(patch, 0, size);
	return (int)size;
}

int encode_words(struct patch *patch, char *const *words, size_t count, struct error *err)
{
	struct field all = whole(patch->layout->type);
	const char *first = words[0];
	size_t numbers =
		count > 1 || patch->layout->size == 1 ? count_numbers(words, MIN(count, 2), 0) : 0;
	int ret;

	if (is_assignment(first))
		return encode_assignments(patch, words, count, err);
	if (*first && starts_with("hex", first) && count > 1 && count_numbers(words + 1, 1, 16)) {
		ret = encode_bytes(patch, words + 1, count - 1, 16, err);
		return ret < 0 ? ret : ret + 1;
	}
	/* A lone negative number is typed, so that an unsigned byte refuses it. */
	if (numbers == 2 || (numbers && patch->layout->size == 1 && *first != '-'))
		return encode_bytes(patch, words, count, 0, err);
	return encode_word(patch, &all, first, err) ?: 1;
}
