#include "cli/parser.h"

#include "base/cleanup.h"
#include "base/text.h"

void parser_init(struct parser *parser, const struct options *options, struct error *err)
{
	*parser = (struct parser){
		.words = options->words.at,
		.count = options->words.len,
		.dashes = options->dashes,
		.err = err,
		.path = "bpfgauge",
		.wants_help = options->help,
	};
}

void parser_done(struct parser *parser)
{
	strings_done(&parser->respelt);
	if (!parser->args)
		return;
	for (const struct param *param = parser->command->params; param && param->type; param++)
		if (param->type->release)
			param->type->release((char *)parser->args + param->offset);
	free(take_ptr(parser->args));
}

bool word_matches(const char *word, const char *name, unsigned int flags)
{
	return flags & SHORTENS ? *word && starts_with(name, word) : streq(name, word);
}

int word_index(const char *word, const char *const *names, unsigned int flags)
{
	for (int i = 0; names[i]; i++)
		if (word_matches(word, names[i], flags))
			return i;
	return -1;
}

const char *parser_peek(const struct parser *parser)
{
	return parser->next < parser->count ? parser->words[parser->next] : NULL;
}

bool parser_at_cursor(const struct parser *parser)
{
	return parser->cursor && parser->next == parser->count;
}

int parser_word(struct parser *parser, const char *what, const char **word)
{
	if (parser_at_cursor(parser))
		return AT_CURSOR;
	if (parser->next == parser->count)
		return fail_usage(parser->err, "expected %s after '%s'", what,
				  parser->words[parser->next - 1]);
	*word = parser->words[parser->next++];
	return 0;
}

bool parser_take(struct parser *parser, const char *keyword)
{
	bool next = parser_peek(parser) && streq(parser_peek(parser), keyword);

	parser_offer(parser, keyword);
	parser->next += next;
	return next;
}

int parser_choice(struct parser *parser, const char *const *names, unsigned int flags)
{
	char expected[768] = "one of ";
	size_t lead = strlen(expected);
	const char *word;
	int ret;

	for (size_t i = 0; names[i]; i++) {
		parser_offer(parser, names[i]);
		text_list(expected + lead, sizeof(expected) - lead, names[i]);
	}
	ret = parser_word(parser, expected, &word);
	if (ret)
		return ret;
	ret = word_index(word, names, flags);
	return ret >= 0 ? ret : fail_usage(parser->err, "expected %s, not '%s'", expected, word);
}

void parser_offer(struct parser *parser, const char *candidate)
{
	if (parser_at_cursor(parser) && starts_with(candidate, parser->cursor))
		out_string(parser->out, NULL, "word %s\n", candidate);
}

void parser_offer_files(struct parser *parser)
{
	if (parser_at_cursor(parser))
		out_text(parser->out, "files\n");
}
