#include "cli/dispatch.h"

#include "base/input.h"
#include "base/signals.h"
#include "cli/grammar.h"
#include "cli/help.h"

static int parse_and_run(const struct command *root, const struct context *ctx)
{
	static char *const version[] = { "version", NULL };
	cleanup(parser_done) struct parser parser = {};
	bool human = ctx->out->human;
	int ret;

	parser_init(&parser, ctx->options, ctx->err);
	if (ctx->options->version) {
		parser.words = version;
		parser.count = 1;
	}
	ret = grammar_parse(&parser, root);
	if (ret)
		return ret;
	if (parser.wants_help) {
		help_show(ctx->out, parser.command, parser.path);
		return 0;
	}
	ret = parser.command->run(parser.args, ctx);
	ctx->out->human = human; /* a command may imply -H, which must not last in a batch */
	if (ret < 0 && ctx->err->usage && !*ctx->err->hint)
		error_hint(ctx->err, "see '%s help'", parser.path);
	return ret;
}

int dispatch(const struct command *root, const struct context *ctx)
{
	int ret = parse_and_run(root, ctx);

	signals_release();
	inputs_forget();
	if (ret < 0 && !ctx->err->usage && access("/proc/self", F_OK))
		error_hint(ctx->err,
			   "/proc is not mounted, and bpfgauge needs it: mount -t proc proc /proc");
	return ret;
}
