/* prog top */
#include "top/top.h"

#include "base/clock.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"

struct args {
	uint64_t interval;
	struct optional_u32 count;
	double duty, budget;
	int by;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	struct top_opts opts = {
		.interval = args->interval ?: SECOND,
		.periods = args->count.given ? args->count.value : UINT64_MAX,
		.duty = args->duty,
		.budget = args->budget,
		.by = args->by ? args->by - 1 : TOP_BY_PROG,
	};

	out_start_lines(ctx->out);
	return check_duty_and_budget(args->duty, args->budget, ctx->err) ?:
		       top_run(&opts, ctx->out, ctx->err);
}

/* In the order of enum top_by. */
static const char *const groupings[] = { "prog", "owner", "unit", NULL };

static const struct param params[] = {
	PARAM("interval", param_duration, interval, 0,
	      "the length of a period (default: 1 second)"),
	PARAM("count", param_count, count, 0, "stop after this many periods"),
	PARAM("duty", param_share, duty, 0, "measure only during this percentage of each period"),
	PARAM("by", param_choice, by, 0, "what each row stands for (default: prog)",
	      .choices = groupings),
	PARAM("budget", param_share, budget, 0, "let measuring cost only this share of one CPU"),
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
