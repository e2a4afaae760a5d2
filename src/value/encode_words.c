#include "value/encode_words.h"

#include <sys/param.h>

#include "base/number.h"
#include "base/text.h"
#include "value/encode_json.h"

static int encode_word(struct patch *patch, const struct field *field, const char *word,
		       struct error *err)
{
	cleanup(json_reader_done) struct json_reader json = { .at = word,
							      .end = word + strlen(word),
							      .err = err };

	if (!*word || !strchr("{[\"", *word))
		return patch_set_token(
			patch, field,
			&(struct token){ .kind = TOKEN_WORD, .text = word, .length = strlen(word) },
			err);
	return encode_json_field(patch, field, &json) ?: json_read_expect_end(&json);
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
		return fail(err, -EINVAL, "an index was given, but the type is not an array");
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
		struct token step = { .kind = TOKEN_WORD, .text = path + 1 };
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
	/* An omitted prefix length would default to zero, which matches every address. */
	if (patch->layout->is_prefix && bytes_are_zero(patch->mask, sizeof(uint32_t)))
		return hint(err, fail(err, -EINVAL, "a trie's key needs its prefix length"),
			    "name that field too, or write a prefix such as 10.0.0.0/8");
	return (int)taken;
}

/*
 * Counts the leading WORDS, up to LIMIT, that strtoul() parses completely. bpftool reads such words
 * as bytes.
 */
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
				"to give a larger number, write the whole key or value as one word");
		patch->bytes[i] = (unsigned char)byte;
	}
	patch_fill(patch, 0, size);
	return (int)size;
}

static bool starts_hex_bytes(char *const *words, size_t count)
{
	return *words[0] && starts_with("hex", words[0]) && count > 1 &&
	       count_numbers(words + 1, 1, 16);
}

int encode_words(struct patch *patch, char *const *words, size_t count, struct error *err)
{
	struct field all = whole(patch->layout->type);
	const char *first = words[0];
	size_t numbers =
		count > 1 || patch->layout->size == 1 ? count_numbers(words, MIN(count, 2), 0) : 0;
	int ret;

	if (starts_hex_bytes(words, count)) {
		ret = encode_bytes(patch, words + 1, count - 1, 16, err);
		return ret < 0 ? ret : ret + 1;
	}
	/* A single negative number is encoded by its type, so that an unsigned byte rejects it. */
	if (numbers == 2 || (numbers && patch->layout->size == 1 && *first != '-'))
		return encode_bytes(patch, words, count, 0, err);
	if (patch->layout->btf_hidden)
		return fail_btf_hidden(err);
	if (is_assignment(first))
		return encode_assignments(patch, words, count, err);
	return encode_word(patch, &all, first, err) ?: 1;
}

size_t data_extent(char *const *words, size_t count)
{
	size_t taken = 0;

	if (starts_hex_bytes(words, count))
		return 1 + count_numbers(words + 1, count - 1, 16);
	while (taken < count && is_assignment(words[taken]))
		taken++;
	return taken ?: count_numbers(words, count, 0) ?: 1;
}
