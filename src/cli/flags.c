#include "cli/flags.h"

#include "base/text.h"
#include "cli/params.h"

static bool is_spelt(const char *spelling, const char *word, size_t length)
{
	return spelling && strlen(spelling) == length && !strncmp(spelling, word, length);
}

static const struct param *flag_named(const struct parser *parser, const char *word, size_t length)
{
	for (const struct param *param = parser->command->params; param->type; param++)
		if (is_spelt(param->keyword, word, length) || is_spelt(param->alias, word, length))
			return param;
	return NULL;
}

static int fail_unknown(struct parser *parser, const char *flag)
{
	return hint(parser->err,
		    fail_usage(parser->err, "'%s' has no flag '%s'", parser->path, flag),
		    "options such as -j come before the command's name; '%s help' lists its flags",
		    parser->path);
}

/* ATTACHED is what follows the flag in its word, or NULL. */
static void add_flag(struct parser *parser, const struct param *param, const char *attached)
{
	strings_add(&parser->respelt, must(strdup(param->keyword)));
	if (param->type != &param_flag && !attached && parser_peek(parser))
		attached = parser->words[parser->next++];
	if (attached)
		strings_add(&parser->respelt, must(strdup(attached)));
}

static int respell_long(struct parser *parser, const char *word)
{
	size_t length = strcspn(word, "=");
	const struct param *param = flag_named(parser, word, length);

	if (!param || (word[length] && param->type == &param_flag))
		return fail_unknown(parser, word);
	add_flag(parser, param, word[length] ? word + length + 1 : NULL);
	return 0;
}

static int respell_letters(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		char flag[] = { '-', *letters, '\0' };
		const struct param *param = flag_named(parser, flag, 2);
		bool takes_rest = param && param->type != &param_flag;

		if (!param)
			return fail_unknown(parser, flag);
		add_flag(parser, param, takes_rest && letters[1] ? letters + 1 : NULL);
		if (takes_rest)
			break;
	}
	return 0;
}

int flags_respell(struct parser *parser)
{
	struct strings *words = &parser->respelt;
	const char *word;
	int ret = 0;

	while (!ret && (word = parser_peek(parser)) && !parser->wants_help) {
		parser->wants_help =
			streq(word, "help") || streq(word, "-h") || streq(word, "--help");
		if (word[0] != '-' || !word[1] || streq(word, "--") || parser->wants_help)
			break;
		parser->next++;
		ret = word[1] == '-' ? respell_long(parser, word) :
				       respell_letters(parser, word + 1);
	}
	if (ret)
		return ret;
	parser->dashes = parser_peek(parser) ? words->len : SIZE_MAX;
	parser->next += parser_peek(parser) && streq(parser_peek(parser), "--");
	while (parser_peek(parser))
		strings_add(words, must(strdup(parser->words[parser->next++])));
	parser->words = words->at;
	parser->count = words->len;
	parser->next = 0;
	return 0;
}
