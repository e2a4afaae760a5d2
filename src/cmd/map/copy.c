/* map copy */
#include "maps/copy.h"
#include "cmd/commands.h"
#include "cmd/map/data.h"
#include "print/progress_line.h"

struct args {
	struct map_arg from, to;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(progress_end) struct progress_line line = {};
	int ret = map_arg_open(&args->from, ctx->err) ?: map_arg_open_to_write(&args->to, ctx->err);

	if (ret)
		return ret;
	if (args->from.typed->map.info.id == args->to.typed->map.info.id)
		return hint(ctx->err,
			    fail(ctx->err, -EINVAL, "both sides are %s", args->to.typed->map.name),
			    "to tell two maps of one name apart, use their ids");
	return copy_entries(args->from.typed, args->to.typed, progress_start(&line, false),
			    ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_map_arg, from, REQUIRED, "the map to read"),
	PARAM("to", param_map_arg, to, REQUIRED, "the map to write; its other entries stay"),
	{},
};

const struct command cmd_map_copy = {
	.summary = "Write one map's entries into another, by field name",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples =
		"bpfgauge map copy pinned /sys/fs/bpf/old/flows to pinned /sys/fs/bpf/new/flows",
};
