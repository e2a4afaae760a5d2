/* map pin */
#include "cli/params.h"
#include "cli/selectors.h"
#include "cmd/commands.h"
#include "kernel/bpffs.h"
#include "kernel/map.h"

struct args {
	struct selector map;
	const char *path;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	return pin_selected(&map_kind, &args->map, args->path, ctx->options->no_mount, ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map, REQUIRED, "the map"),
	PARAM(NULL, param_path, path, REQUIRED, "a new path in bpffs"),
	{},
};

const struct command cmd_map_pin = {
	.summary = "Give a map a path, which keeps it alive",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map pin name rules /sys/fs/bpf/rules",
};
