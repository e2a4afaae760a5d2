#include "maps/keys_file.h"

#include <ctype.h>

#include "base/text.h"
#include "maps/text_reader.h"
#include "value/encode_words.h"
#include "value/range.h"

struct words {
	char **at;
	size_t len, cap;
};

/* A range of more addresses than this needs a trie. */
#define LONGEST_EXPANSION 65536

static bool has_text(const struct type *type)
{
	for (size_t i = 0; type->form == FORM_PLAIN && i < type->n_fields; i++)
		if (has_text(type->fields[i].type))
			return true;
	return type->kind == KIND_ARRAY && type->element->size == 1 &&
	       (type->form == FORM_TEXT || type->form == FORM_PLAIN);
}

/*
 * A text key may contain '#' or ';', as "C#" does. For such keys, '#' starts a comment only at the
 * start of a word, and ';' only as a word by itself.
 */
static bool starts_comment(const char *at, bool in_word, bool keys_have_text)
{
	if (*at != '#' && *at != ';')
		return false;
	return !keys_have_text ||
	       (!in_word && (*at == '#' || !at[1] || isspace((unsigned char)at[1])));
}

/* Splits LINE in place at the spaces outside JSON strings and brackets, and drops its comment. */
static void split(char *line, bool keys_have_text, struct words *words)
{
	bool in_word = false, in_string = false;
	size_t depth = 0;
	char *at;

	words->len = 0;
	for (at = line; *at && (in_string || !starts_comment(at, in_word, keys_have_text)); at++) {
		if (!in_string && !depth && isspace((unsigned char)*at)) {
			*at = '\0';
			in_word = false;
			continue;
		}
		if (!in_word)
			*vec_add(words) = at;
		in_word = true;
		if (*at == '"')
			in_string = !in_string;
		else if (in_string)
			at += *at == '\\' && at[1];
		else if (*at == '{' || *at == '[')
			depth++;
		else if (depth && (*at == '}' || *at == ']'))
			depth--;
	}
	*at = '\0';
}

static struct token word_token(const char *text, size_t length)
{
	return (struct token){ .kind = TOKEN_WORD, .text = text, .length = length };
}

/* If the key can be a single IP address or prefix, returns the address size; otherwise 0. */
static size_t address_size(const struct layout *key)
{
	size_t size = key->size - (key->is_prefix ? sizeof(uint32_t) : 0);

	if (key->btf_hidden || key->type->form == FORM_TEXT ||
	    (key->is_prefix && key->type->form != FORM_PREFIX))
		return 0;
	return size == 4 || size == 16 ? size : 0;
}

/* "FIRST-LAST", or "FIRST - LAST". */
static bool is_range(const struct words *words, struct range *range)
{
	const char *start = words->at[0], *dash = strchr(start, '-');
	struct token first = word_token(start, strcspn(start, "-")), last;

	if (words->len == 1 && dash)
		last = word_token(dash + 1, strlen(dash + 1));
	else if (words->len == 3 && !dash && streq(words->at[1], "-"))
		last = word_token(words->at[2], strlen(words->at[2]));
	else
		return false;
	return range_parse(range, &first, &last);
}

static int add_range(struct entry_set *keys, struct range *range, struct error *err)
{
	bool trie = keys->schema->key.is_prefix;
	struct address prefix;
	int ret = 0;

	if (range->first > range->last)
		return fail(err, -EINVAL, "the range ends before it starts");
	if (!trie && range->last - range->first >= LONGEST_EXPANSION)
		return hint(err,
			    fail(err, -E2BIG, "the range has more than %d addresses",
				 LONGEST_EXPANSION),
			    "this map takes a key for each address; an LPM trie takes prefixes");
	while (!ret && range_next(range, trie ? 128 : 0, &prefix)) {
		struct {
			uint32_t length;
			unsigned char bytes[16];
		} key = { .length = prefix.prefix_length };

		memcpy(key.bytes, prefix.bytes, prefix.size);
		ret = entry_set_add(keys, trie ? (const void *)&key : key.bytes, NULL, err);
	}
	return ret;
}

/* The suggested grep pattern ignores comments, because a comment may contain a colon too. */
static int fail_other_family(size_t ours, struct error *err)
{
	return hint(err,
		    fail(err, -EINVAL, "this is an IPv%d address, and the map's keys are IPv%d",
			 ours == 4 ? 6 : 4, ours == 4 ? 4 : 6),
		    "to take only the IPv%d lines, write: keys <(zgrep %s '^[^#;]*:' FILE)",
		    ours == 4 ? 4 : 6, ours == 4 ? "-Ev" : "-E");
}

static int add_key(struct entry_set *keys, struct patch *key, const struct words *words,
		   struct error *err)
{
	struct token first = word_token(words->at[0], strlen(words->at[0]));
	size_t size = address_size(key->layout);
	struct address address;
	struct range range;
	int taken;

	if (size && is_range(words, &range))
		return range.size == size ? add_range(keys, &range, err) :
					    fail_other_family(size, err);
	if (*words->at[0] == '\'')
		return hint(err, fail(err, -EINVAL, "the key starts with a single quote"),
			    "remove the single quotes: this file is not read by a shell");
	patch_reset(key);
	taken = encode_words(key, words->at, words->len, err);
	if (taken < 0 && size && parse_address(&first, &address) && address.size == 20 - size)
		return fail_other_family(size, err);
	if (taken < 0)
		return taken;
	if ((size_t)taken < words->len)
		return hint(
			err, fail(err, -EINVAL, "'%.80s' follows the key", words->at[taken]),
			"a line has one key; # or ; starts a comment, and text with spaces goes in double quotes");
	return entry_set_add(keys, key->bytes, NULL, err);
}

int keys_file_read(struct entry_set *keys, const char *path, struct error *err)
{
	cleanup(text_reader_close) struct text_reader input = {};
	cleanup(patch_done) struct patch key = {};
	auto_vec struct words words = {};
	int ret = text_reader_open(&input, path, err);
	bool keys_have_text = has_text(keys->schema->key.type);
	char *line;

	patch_init(&key, &keys->schema->key);
	while (ret >= 0 && (ret = text_reader_line(&input, &line, err)) > 0) {
		split(line, keys_have_text, &words);
		if (words.len && (ret = add_key(keys, &key, &words, err)))
			return at_line(&input, err, ret);
	}
	return ret;
}
