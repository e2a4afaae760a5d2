/* map count */
#include "cmd/commands.h"
#include "cmd/map/data.h"
#include "kernel/cursor.h"
#include "print/progress_line.h"

struct args {
	struct map_arg map;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const struct map *map = &args->map.typed->map;
	cleanup(progress_end) struct progress_line line = {};
	int ret = map_arg_open(&args->map, ctx->err);
	uint64_t count;

	ret = ret ?: map_count(map, progress_start(&line, false), &count, ctx->err);
	progress_end(&line);
	if (ret)
		return ret;
	out_object(ctx->out, NULL);
	out_u64(ctx->out, "entries", "entries %llu", count);
	out_u64(ctx->out, "max_entries", "  max_entries %llu\n", map->info.max_entries);
	out_end(ctx->out);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map_arg, map, REQUIRED, "the map"),
	{},
};

const struct command cmd_map_count = {
	.summary = "Count a map's entries",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -j map count name flows | jq .entries",
};
