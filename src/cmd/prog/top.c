/* prog top */
#include "top/top.h"

#include "base/clock.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"

struct args {
	uint64_t interval;
	struct optional_u32 count;
	double duty;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	struct top_opts opts = { .interval = args->interval ?: SECOND,
				 .periods = args->count.given ? args->count.value : UINT64_MAX,
				 .duty = args->duty };

	out_start_lines(ctx->out);
	return top_run(&opts, ctx->out, ctx->err);
}

static const struct param params[] = {
	PARAM("interval", param_duration, interval, 0,
	      "the length of a period (default: 1 second)"),
	PARAM("count", param_count, count, 0, "stop after this many periods"),
	PARAM("duty", param_duty, duty, 0, "measure only during this percentage of each period"),
	{},
};

const struct command cmd_prog_top = {
	.summary = "Watch every program's load, full-screen",
	.details =
		"Press ? to list the keys. If the output is not a terminal, or with -j, a report\n"
		"is printed after each period.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog top\n"
		    "bpfgauge -j prog top count 1 | jq '.[0]'",
};
