#include "base/filter_reader.h"

#include <ctype.h>
#include <sys/param.h>

#include "base/cleanup.h"
#include "base/text.h"

static void start_token(struct filter_reader *reader)
{
	while (isspace((unsigned char)*reader->at))
		reader->at++;
	reader->token = reader->at;
}

static bool take_mark(struct filter_reader *reader, const char *mark)
{
	start_token(reader);
	if (!starts_with(reader->at, mark))
		return false;
	reader->at += strlen(mark);
	return true;
}

size_t filter_take_word(struct filter_reader *reader, const char *also)
{
	start_token(reader);
	while (isalnum((unsigned char)*reader->at) || *reader->at == '_' ||
	       (*reader->at && strchr(also, *reader->at)))
		reader->at++;
	return reader->at - reader->token;
}

int filter_take_operator(struct filter_reader *reader)
{
	/* Longer operators come first, so that "<=" is not read as "<". */
	static const struct {
		const char *mark;
		enum filter_operator value;
	} operators[] = {
		{ "==", FILTER_IS },	     { "!=", FILTER_IS_NOT }, { "<=", FILTER_AT_MOST },
		{ ">=", FILTER_AT_LEAST },   { "<", FILTER_BELOW },   { ">", FILTER_ABOVE },
		{ "&", FILTER_SHARES_BITS },
	};

	for (size_t i = 0; i < ARRAY_SIZE(operators); i++)
		if (take_mark(reader, operators[i].mark))
			return operators[i].value;
	return fail_in_filter(reader, "an operator is expected", "== != < <= > >= &");
}

int filter_take_joint(struct filter_reader *reader, bool *or_next)
{
	*or_next = take_mark(reader, "||");
	if (*or_next || take_mark(reader, ","))
		return 1;
	if (*reader->at)
		return fail_in_filter(
			reader, "',' or '||' is expected",
			"',' is \"and\": 'a, b || c' holds if a does, and b or c does");
	return 0;
}

int fail_in_filter(const struct filter_reader *reader, const char *fault, const char *remedy)
{
	const char *from = reader->token - MIN(reader->token - reader->text, 100);
	struct error *err = reader->err;
	int ret = hint(err, fail_usage(err, "in %s, %s:", reader->noun, fault), "%s", remedy);

	TEXT_APPEND(err->detail, "  %.200s", from);
	for (char *space = err->detail; (space = strpbrk(space, "\t\n\r"));)
		*space = ' ';
	TEXT_APPEND(err->detail, "\n  %*s^", (int)(reader->token - from), "");
	return ret;
}
