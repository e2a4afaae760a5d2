#include "cli/complete.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "cli/grammar.h"
#include "cli/options.h"

static void offer_options(struct parser *parser)
{
	parser->next = parser->count;
	for (size_t i = 0; options_name(i); i++) {
		auto_free char *option = xasprintf("--%s", options_name(i));

		parser_offer(parser, option);
	}
}

void complete(const struct command *root, int argc, char **argv, struct out *out)
{
	cleanup(options_done) struct options options = {};
	cleanup(parser_done) struct parser parser = {};
	struct error ignored = {};

	if (argc < 2)
		return;
	options_parse(&options, root, argc - 1, argv, &ignored);
	parser_init(&parser, &options, &ignored);
	parser.cursor = argv[argc - 1];
	parser.out = out;
	if (*parser.cursor == '-' && options.dashes == SIZE_MAX && !options.raw)
		offer_options(&parser);
	else
		grammar_parse(&parser, root);
}
