/* map count */
#include "cmd/commands.h"
#include "cmd/map/fields.h"
#include "maps/query.h"
#include "print/progress_line.h"

struct args {
	struct typed_args map;
	char *where;
};

static int count_where(const struct typed_map *typed, const char *where, struct progress *progress,
		       uint64_t *count, struct error *err)
{
	cleanup(query_close) struct query query = {};
	int ret = query_open(&query, typed, &(struct query_spec){ .where = where }, err);

	query.cursor.progress = progress;
	while (ret >= 0 && (ret = query_step(&query, err)) > 0)
		*count += query.batch.count;
	return ret;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	const struct map *map = &typed.map;
	cleanup(progress_end) struct progress_line line = {};
	int ret = typed_args_open(&typed, &args->map, ctx);
	uint64_t count = 0;

	if (!ret && args->where)
		ret = count_where(&typed, args->where, progress_start(&line, false), &count,
				  ctx->err);
	else if (!ret)
		ret = map_count(map, progress_start(&line, false), &count, ctx->err);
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
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("where", param_where, where, 0, "only the entries for which this holds"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_count = {
	.summary = "Count a map's entries",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -j map count name flows | jq .entries\n"
		    "bpfgauge map count name flows where 'key.saddr == 10.0.0.0/8'",
};
