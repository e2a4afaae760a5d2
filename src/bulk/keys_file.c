#include "bulk/keys_file.h"

#include <ctype.h>

#include "bulk/source.h"
#include "value/words.h"

struct words {
	char **at;
	size_t len, cap;
};

/* Splits LINE in place at the spaces outside JSON strings and brackets, and drops its comment. */
static void split(char *line, struct words *words)
{
	bool in_word = false, in_string = false;
	size_t depth = 0;
	char *at;

	words->len = 0;
	for (at = line; *at && (in_string || *at != '#'); at++) {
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

static int add_key(struct table *keys, struct patch *key, const struct words *words,
		   struct error *err)
{
	int taken;

	if (*words->at[0] == '\'')
		return hint(err, fail(err, -EINVAL, "the key starts with a single quote"),
			    "no shell reads this file: leave those out");
	patch_reset(key);
	taken = encode_words(key, words->at, words->len, err);
	if (taken < 0)
		return taken;
	if ((size_t)taken < words->len)
		return hint(
			err, fail(err, -EINVAL, "'%.80s' follows the key", words->at[taken]),
			"a line has one key; # starts a comment, and text with spaces goes in double quotes");
	return table_add(keys, key->bytes, NULL, err);
}

int keys_file_read(struct table *keys, const char *path, struct error *err)
{
	cleanup(source_close) struct source source = {};
	cleanup(patch_free) struct patch key = {};
	auto_vec struct words words = {};
	int ret = source_open(&source, path, err);
	char *line;

	patch_init(&key, &keys->schema->key);
	while (ret >= 0 && (ret = source_line(&source, &line, err)) > 0) {
		split(line, &words);
		if (words.len && (ret = add_key(keys, &key, &words, err)))
			return at_line(&source, err, ret);
	}
	return ret;
}
