/* map count */
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "kernel/cursor.h"
#include "maps/typed_map.h"
#include "print/progress_line.h"

struct args {
	struct selector map;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	const struct map *map = &typed.map;
	cleanup(progress_end) struct progress_line line = {};
	int ret = typed_map_open(&typed, &args->map, ctx->err);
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
	PARAM(NULL, param_map, map, REQUIRED, "the map"),
	{},
};

const struct command cmd_map_count = {
	.summary = "Count a map's entries",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -j map count name flows | jq .entries",
};
