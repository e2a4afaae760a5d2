/* map freeze */
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "maps/typed_map.h"

struct args {
	struct selector map;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	const struct map *map = &typed.map;
	int ret = typed_map_open_to_write(&typed, &args->map, ctx->err);

	if (ret)
		return ret;
	ret = bpf_map_freeze(map->fd);
	if (ret == -EBUSY)
		return hint(ctx->err,
			    fail(ctx->err, ret, "%s is being written, or is mapped for writing",
				 map->name),
			    "freeze it after its owner has stopped writing and has unmapped it");
	return ret ? fail_bpf(ctx->err, ret, "cannot freeze %s", map->name) : 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map, map, REQUIRED, "the map"),
	{},
};

const struct command cmd_map_freeze = {
	.summary = "Make a map read-only from user space permanently",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map freeze name rules",
};
