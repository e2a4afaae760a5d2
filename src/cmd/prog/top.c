/* prog top */
#include <sys/param.h>

#include "base/clock.h"
#include "base/watch.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"
#include "kernel/container.h"
#include "top/view.h"

struct args {
	uint64_t interval;
	struct optional_u32 count;
	double duty;
};

struct top {
	struct watch watch;
	struct census census;
	struct top_view view;

	/* Of the program that the view has opened. */
	struct hotspots hotspots;
	uint32_t sampled;
	bool refused;
	struct error refusal;
};

static void top_close(struct top *top)
{
	top_view_close(&top->view);
	hotspots_close(&top->hotspots);
	census_close(&top->census);
	watch_close(&top->watch);
}

static void follow_opened(struct top *top)
{
	cleanup(progs_close) struct progs progs = {};

	if (top->sampled == top->view.opened)
		return;
	hotspots_close(&top->hotspots);
	top->sampled = top->view.opened;
	top->refused = top->sampled &&
		       (progs_add(&progs, &(struct selector){ .by = BY_ID, .id = top->sampled },
				  &top->refusal) ||
			hotspots_start(&top->hotspots, &progs, NULL, 0, &top->refusal));
}

static void draw(struct top *top)
{
	follow_opened(top);
	if (top->sampled && !top->refused && !top->view.paused)
		top->refused = hotspots_drain(&top->hotspots, &top->refusal);
	top_view_draw(&top->view, &top->census, &top->hotspots,
		      top->refused ? top->refusal.message : NULL);
}

/* Serves the view until DEADLINE, or for as long as it is paused. Returns false to end. */
static bool wait_until(void *context, uint64_t deadline)
{
	struct top *top = context;

	if (!top->view.screen)
		return watch_until(&top->watch, deadline);
	while (!top->view.quit && (top->view.paused || now_ns() < deadline)) {
		draw(top);
		if (!watch_readable(&top->watch, STDIN_FILENO,
				    top->view.paused ? NEVER : MIN(deadline, now_ns() + SECOND)))
			return false;
		top_view_read_keys(&top->view, &top->census);
	}
	return !top->view.quit;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(top_close) struct top top = { .watch = WATCH_INIT,
					      .census = CENSUS_INIT,
					      .hotspots = HOTSPOTS_INIT };
	uint64_t interval = args->interval ?: SECOND, start;
	int ret;

	top.census.finds_owners = true;
	out_start_lines(ctx->out);
	ret = watch_open(&top.watch, ctx->err);
	ret = ret ?: census_resume(&top.census, ctx->err);
	if (ret)
		return ret;
	warn_if_processes_hidden("owners");
	if (!ctx->out->json)
		top_view_open(&top.view);
	start = now_ns();
	for (uint32_t done = 0; !ret && (!args->count.given || done < args->count.value); done++) {
		ret = census_window(&top.census, start, interval, args->duty ?: 1, wait_until, &top,
				    ctx->err);
		if (ret <= 0 || (ret = census_take(&top.census, ctx->err)))
			break;
		start = next_period(start, interval);
		if (!top.view.screen)
			out_top(ctx->out, &top.census);
		ret = top.view.screen ? 0 : out_end_line(ctx->out, ctx->err);
	}
	return ret;
}

static const struct param params[] = {
	PARAM("interval", param_duration, interval, 0, "the length of a period (1)"),
	PARAM("count", param_count, count, 0, "stop after this many periods"),
	PARAM("duty", param_duty, duty, 0, "measure only this share of each"),
	{},
};

const struct command cmd_prog_top = {
	.summary = "Watch every program's load, full-screen",
	.details = "? lists the keys. Off a terminal, or with -j, it prints each period.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog top\n"
		    "bpfgauge -j prog top count 1 | jq '.[0]'",
};
