/* gen is not implemented. This command only tells the user to run bpftool. */
#include "cli/params.h"
#include "cmd/commands.h"

struct args {
	const char *word;
};

static int run(const void *args, const struct context *ctx)
{
	return hint(ctx->err, fail_usage(ctx->err, "'gen' is a build step, and stays with bpftool"),
		    "run bpftool itself, bypassing any alias: command bpftool gen ...");
}

static const struct param params[] = {
	PARAM(NULL, param_word, word, REPEATS, "whatever bpftool takes", .syntax = "WORD"),
	{},
};

const struct command cmd_gen = {
	.summary = "Not implemented: this build step stays with bpftool",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpftool gen skeleton firewall.o",
};
