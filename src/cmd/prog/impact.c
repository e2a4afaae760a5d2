/* prog impact */
#include "cli/params.h"
#include "cmd/commands.h"
#include "impact/output.h"

struct args {
	uint64_t duration;
	int by;
	char *const *command;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	struct impact_opts opts = { .duration = args->duration,
				    .command = args->command,
				    .command_to_stderr = ctx->out->json };
	cleanup(impact_close) struct impact impact = IMPACT_INIT;
	int ret = impact_measure(&impact, &opts, ctx->err);

	if (ret)
		return ret;
	impact_print(ctx->out, &impact, args->by ? args->by - 1 : IMPACT_BY_OWNER);
	return impact.watch.status;
}

/* In the order of enum impact_by. */
static const char *const groupings[] = { "prog", "owner", "unit", "hook", NULL };

static const struct param params[] = {
	PARAM(NULL, param_duration, duration, 0, "stop after this long; otherwise at Ctrl-C"),
	PARAM("by", param_choice, by, 0, "what each row stands for (default: owner)",
	      .choices = groupings),
	PARAM("--", param_command, command, 0, "give shares of this command's CPU time"),
	{},
};

const struct command cmd_prog_impact = {
	.summary = "Find what BPF costs a command or the machine, and whose it is",
	.details = "It counts the programs and the hooks that lead to them. It samples, and needs\n"
		   "neither fentry nor a PMU. The result is a lower bound.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog impact 10\n"
		    "bpfgauge prog impact by prog -- make",
};
