/* map errors */
#include "map_errors/output.h"

#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"
#include "cmd/selectors.h"

struct args {
	uint64_t duration;
	struct selection maps;
	double budget;
	char *const *command;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(map_errors_close) struct map_errors errors = MAP_ERRORS_INIT;
	int ret;

	errors.selectors = args->maps.selectors.at;
	errors.n_selectors = args->maps.all ? 0 : args->maps.selectors.len;
	errors.duration = args->duration;
	errors.share = args->budget;
	errors.command = args->command;
	errors.stdout_is_ours = ctx->out->json;
	ret = map_errors_run(&errors, ctx->err);
	if (ret)
		return ret;
	out_map_errors(ctx->out, &errors);
	return errors.watch.status;
}

static const struct param params[] = {
	PARAM(NULL, param_duration, duration, 0, "stop after this long; otherwise at Ctrl-C"),
	PARAM(NULL, param_maps, maps, REQUIRED | REPEATS,
	      "the maps to watch, with their inner maps"),
	PARAM("duration", param_duration, duration, 0, "another way to give the duration"),
	PARAM("budget", param_share, budget, 0, "let measuring cost only this share of one CPU"),
	PARAM("--", param_command, command, 0, "watch while this runs"),
	{},
};

const struct command cmd_map_errors = {
	.summary = "Count failed updates and LRU evictions, by map and source line",
	.details = "This needs fentry. Without it, the maps that are full are listed instead.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map errors 10 all\n"
		    "bpfgauge map errors name flows -- ./load-test",
};
