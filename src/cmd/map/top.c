/* map top */
#include "map_top/map_top.h"

#include "base/clock.h"
#include "cli/params.h"
#include "cmd/commands.h"

struct args {
	uint64_t interval;
	struct optional_u32 count;
	int by;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	struct map_top_opts opts = {
		.interval = args->interval ?: SECOND,
		.periods = args->count.given ? args->count.value : UINT64_MAX,
		.by = args->by ? args->by - 1 : MAP_TOP_BY_MAP,
	};

	out_start_lines(ctx->out);
	return map_top_run(&opts, ctx->out, ctx->err);
}

/* In the order of enum map_top_by. */
static const char *const groupings[] = { "map", "owner", "unit", NULL };

static const struct param params[] = {
	PARAM("interval", param_duration, interval, 0,
	      "the length of a period (default: 1 second)"),
	PARAM("count", param_count, count, 0, "stop after this many periods"),
	PARAM("by", param_choice, by, 0, "what each row stands for (default: map)",
	      .choices = groupings),
	{},
};

const struct command cmd_map_top = {
	.summary = "Watch how full and how large every map is, full-screen",
	.details =
		"Press ? to list the keys. If the output is not a terminal, or with -j, a report\n"
		"is printed for each period.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map top\n"
		    "bpfgauge map top count 1 by owner\n"
		    "bpfgauge -j map top count 1 | jq '.[] | select(.percent_full > 90)'",
};
