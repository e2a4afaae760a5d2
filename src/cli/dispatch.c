#include "cli/dispatch.h"

#include "cli/help.h"
#include "cli/parser.h"

int dispatch(const struct command *root, const struct context *ctx)
{
	static char *const version[] = { "version", NULL };
	cleanup(parser_free) struct parser parser = {};
	int ret;

	parser_init(&parser, ctx->options, ctx->err);
	if (ctx->options->version) {
		parser.words = version;
		parser.count = 1;
	}
	ret = parser_run(&parser, root);
	if (ret)
		return ret;
	if (parser.wants_help) {
		help_show(ctx->out, parser.command, parser.path);
		return 0;
	}
	ret = parser.command->run(parser.args, ctx);
	if (ret < 0 && ctx->err->usage && !*ctx->err->hint)
		error_hint(ctx->err, "see '%s help'", parser.path);
	return ret;
}
