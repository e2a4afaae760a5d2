#include "top/top.h"

#include "base/clock.h"
#include "profile/profile.h"
#include "top/details.h"
#include "top/list.h"

/* The share of one CPU that the full-screen view may spend, unless it is told otherwise. */
#define DEFAULT_BUDGET 0.01

struct top {
	enum top_by by;
	struct watch watch;
	struct metrics metrics;
	struct profile *profile;
	struct prog_monitor monitor;
	struct screen_list view;
	struct top_details details;
};

static const char *const legend[] = {
	"NS/RUN is the program's own time, with the overhead of measuring removed.",
	"CPU% is the share of one CPU. A - was not measured: a program that is entered",
	"by a tail call, or as an extension, is billed to the one that started it.",
	"A ! marks a program with a tracer on it, whose cost is in its figures.",
	"A * marks one whose figures have a blind spot; open it to see which.",
	"MISSED is the runs that the kernel skipped in the last period.",
	"Enter on an owner or a unit opens its busiest program.",
	NULL,
};

static void top_done(struct top *top)
{
	screen_list_close(&top->view);
	top_details_switch(&top->details, 0);
	prog_monitor_done(&top->monitor);
	profile_freep(&top->profile);
	metrics_done(&top->metrics);
	watch_close(&top->watch);
}

static void fill_view(void *context, struct table *table)
{
	const struct top *top = context;

	top_table_make(table, NULL, &top->monitor, top->by);
}

static char *summarise(void *top)
{
	return top_total(&((struct top *)top)->monitor);
}

static void open_details(void *top, uint64_t id)
{
	top_details_switch(&((struct top *)top)->details, id);
}

static void draw_details(void *context, uint64_t id, bool paused)
{
	struct top *top = context;

	top_details_draw(&top->details, &top->monitor, id, paused);
}

static bool wait_until(void *context, uint64_t deadline)
{
	struct top *top = context;

	return screen_list_wait(&top->view, &top->watch, deadline);
}

static int start(struct top *top, const struct top_opts *opts, bool may_use_screen,
		 struct error *err)
{
	struct profile_opts measuring = { .follow = true,
					  .metrics = &top->metrics,
					  .duty = opts->duty,
					  .budget = opts->budget,
					  .interval = opts->interval };
	struct screen_list_opts view = {
		.rows_are = (const char *[]){ "programs", "owners", "units" }[opts->by],
		.orders = top_orders,
		.details_are = "its history, and its hottest lines",
		.filters_by = "name, type or owner",
		.legend = legend,
		.summary = summarise,
		.fill = fill_view,
		.on_open = open_details,
		.draw_details = draw_details,
		.context = top,
	};
	int ret = metrics_parse(&top->metrics, (const char *[]){ "time" }, 1, err);

	ret = ret ?: watch_open(&top->watch, err);
	ret = ret ?: ownerships_update(&top->monitor.owners, err);
	/* The warnings must come before the screen opens. */
	if (!ret)
		ownerships_warn(&top->monitor.owners);
	if (!ret && may_use_screen && screen_list_open(&top->view, &view) && !opts->duty)
		measuring.budget = opts->budget ?: DEFAULT_BUDGET;
	ret = ret ?: profile_new(&top->profile, &measuring, err);
	return ret ?: profile_start(top->profile, err);
}

static int end_period(struct top *top, struct out *out, struct error *err)
{
	cleanup(report_done) struct report report = {};
	int ret = profile_read(top->profile, &report, err);

	/* Under a tight budget a period may have no window. The screen then keeps its figures. */
	if (ret || top->view.paused ||
	    (top->view.is_open && report.progs.len && !report.progs.at->seconds &&
	     report.progs.at->method))
		return ret;
	ret = prog_monitor_update(&top->monitor, &report, err);
	screen_list_refresh(&top->view);
	if (ret || top->view.is_open)
		return ret;
	top_print(out, &top->monitor, top->by);
	return out_end_line(out, err);
}

int top_run(const struct top_opts *opts, struct out *out, struct error *err)
{
	cleanup(top_done) struct top top = { .by = opts->by,
					     .watch = WATCH_INIT,
					     .details = TOP_DETAILS_INIT };
	struct waiter waiter = { .wait = wait_until, .context = &top };
	int ret = start(&top, opts, !out->json, err);
	uint64_t began = now_ns();

	for (uint64_t done = 0; !ret && done < opts->periods; done += !top.view.paused) {
		ret = profile_run_until(top.profile, began + opts->interval, &waiter, err);
		if (ret <= 0)
			break;
		ret = end_period(&top, out, err);
		began = next_period(began, opts->interval);
	}
	return ret;
}
