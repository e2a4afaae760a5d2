/* map clear */
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "maps/store.h"
#include "print/progress_line.h"

struct args {
	struct selector map;
};

/* Pops at most max_entries values, because programs may push as fast as we pop. */
static int drain(const struct map *map, struct error *err)
{
	auto_free void *value = xcalloc(1, map->span);
	int ret = 0;

	for (uint32_t i = 0; !ret && i < map->info.max_entries; i++)
		ret = bpf_map_lookup_and_delete_elem(map->fd, NULL, value);
	return ret && ret != -ENOENT ? fail_bpf(err, ret, "cannot take from %s", map->name) : 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(progress_end) struct progress_line line = {};
	cleanup(entry_set_done) struct entry_set nothing = {};
	int ret = typed_map_open_to_write(&typed, &args->map, ctx->err);

	if (ret)
		return ret;
	if (map_is(&typed.map, MAP_POPS))
		return drain(&typed.map, ctx->err);
	entry_set_init(&nothing, &typed.schema, &typed.map, progress_start(&line, false));
	return store_entries(&typed.map, &nothing, true, ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map, REQUIRED, "the map"),
	{},
};

const struct command cmd_map_clear = {
	.summary = "Remove all of a map's entries, or zero an array",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map clear name flows",
};
