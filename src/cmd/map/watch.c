/* map watch */
#include "map_watch/map_watch.h"

#include "base/clock.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/map/fields.h"

struct args {
	struct typed_args map;
	char *where;
	uint64_t interval;
	struct optional_u32 count;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	struct map_watch_opts opts = {
		.where = args->where,
		.interval = args->interval ?: SECOND,
		.periods = args->count.given ? args->count.value : UINT64_MAX,
	};

	out_start_lines(ctx->out);
	return typed_args_open(&typed, &args->map, ctx) ?:
		       map_watch_run(&typed, &opts, ctx->out, ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("where", param_where, where, 0, "only the entries for which this holds or held"),
	PARAM("interval", param_duration, interval, 0,
	      "the length of a period (default: 1 second)"),
	PARAM("count", param_count, count, 0, "stop after this many periods"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_watch = {
	.summary = "Show the entries that are added, removed and changed",
	.details =
		"On a terminal, it ranks the keys that change fastest. Otherwise, or with -j, each\n"
		"change is printed. The whole map is read in each period.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map watch name flows\n"
		    "bpfgauge -j map watch name flows where 'key.dport == 443' count 10",
};
