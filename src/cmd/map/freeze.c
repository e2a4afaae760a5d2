/* map freeze */
#include "cmd/commands.h"
#include "cmd/map/data.h"

struct args {
	struct map_arg map;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const struct map *map = &args->map.typed->map;
	int ret = map_arg_open_to_write(&args->map, ctx->err);

	if (ret)
		return ret;
	ret = bpf_map_freeze(map->fd);
	if (ret == -EBUSY)
		return hint(ctx->err,
			    fail(ctx->err, ret, "%s is being written, or is mapped for writing",
				 map->name),
			    "freeze it once its owner has let go");
	return ret ? fail_bpf(ctx->err, ret, "cannot freeze %s", map->name) : 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map_arg, map, REQUIRED, "the map"),
	{},
};

const struct command cmd_map_freeze = {
	.summary = "Make a map read-only from user space, for good",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map freeze name rules",
};
