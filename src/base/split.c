#include "base/split.h"

#include <string.h>

#define SPACES " \t\r\n\v\f"

void strings_add(struct strings *strings, char *text)
{
	*vec_add_many(strings, 2) = text;
	strings->len--;
}

void strings_done(struct strings *strings)
{
	vec_each(text, strings)
		free(*text);
	vec_done(strings);
}

static bool escapes(const char *at, char quote)
{
	return at[0] == '\\' && at[1] && quote != '\'' && strchr(quote ? "\"\\" : " \"'#\\", at[1]);
}

/* Returns 1 if it stopped at a comment. */
static int split(const char *line, struct strings *words, struct error *err)
{
	auto_free char *word = xcalloc(strlen(line) + 1, 1);

	while (*(line += strspn(line, SPACES)) && *line != '#') {
		size_t length = 0;
		char quote = 0;

		for (; *line && (quote || !strchr(SPACES, *line)); line++) {
			if (escapes(line, quote))
				word[length++] = *++line;
			else if (quote ? *line == quote : *line == '"' || *line == '\'')
				quote = quote ? '\0' : *line;
			else
				word[length++] = *line;
		}
		if (quote)
			return hint(err, fail(err, -EINVAL, "a %c is never closed", quote),
				    "close it, or put a backslash before it");
		strings_add(words, must(strndup(word, length)));
	}
	return *line == '#';
}

int split_words(const char *line, struct strings *words, struct error *err)
{
	int ret = split(line, words, err);

	return ret < 0 ? ret : 0;
}

bool has_comment(const char *line)
{
	cleanup(strings_done) struct strings words = {};
	struct error ignored;

	return strchr(line, '#') && split(line, &words, &ignored) == 1;
}
