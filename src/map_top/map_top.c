#include "map_top/map_top.h"

#include "base/clock.h"
#include "map_top/entries_page.h"

struct map_top {
	enum map_top_by by;
	struct watch watch;
	struct map_monitor monitor;
	struct screen_list view;
	struct entries_page page;
};

static const char *const legend[] = {
	"~UNUSED is an estimate of the memory that is allocated and holds no entry.",
	"FULL% of a ring buffer is how far behind its reader is. A - is not known.",
	"Large maps are counted seldom, so a count may be followed by its age.",
	"PROGS is none if no loaded program uses the map, or a map that holds it.",
	"Enter on an owner or a unit opens its largest map.",
	NULL,
};

static void map_top_done(struct map_top *top)
{
	screen_list_close(&top->view);
	entries_page_reset(&top->page);
	map_monitor_done(&top->monitor);
	watch_close(&top->watch);
}

static void fill_view(void *context, struct table *table)
{
	const struct map_top *top = context;

	map_list_make(table, NULL, &top->monitor, top->by);
}

static char *summarise(void *top)
{
	return map_list_total(&((struct map_top *)top)->monitor);
}

static void open_page(void *top, uint64_t id)
{
	entries_page_reset(&((struct map_top *)top)->page);
}

static void draw_page(void *context, uint64_t id, bool paused)
{
	struct map_top *top = context;

	entries_page_draw(&top->page, &top->monitor, id, paused);
}

int map_top_run(const struct map_top_opts *opts, struct out *out, struct error *err)
{
	cleanup(map_top_done) struct map_top top = { .by = opts->by, .watch = WATCH_INIT };
	struct screen_list_opts view = {
		.rows_are = (const char *[]){ "maps", "owners", "units" }[opts->by],
		.orders = map_list_orders,
		.details_are = "its first entries",
		.filters_by = "name, type or owner",
		.legend = legend,
		.summary = summarise,
		.fill = fill_view,
		.on_open = open_page,
		.draw_details = draw_page,
		.context = &top,
	};
	uint64_t began = now_ns();
	int ret = map_monitor_update(&top.monitor, err) ?: watch_open(&top.watch, err);

	if (ret)
		return ret;
	/* The warnings must come before the screen opens. */
	ownerships_warn(&top.monitor.owners);
	top.monitor.levels.quiet = !out->json && screen_list_open(&top.view, &view);
	for (uint64_t done = 1; !ret; done += !top.view.paused) {
		if (!top.view.is_open) {
			map_list_print(out, &top.monitor, top.by);
			ret = out_end_line(out, err);
			if (ret || done == opts->periods)
				break;
		}
		if (!screen_list_wait(&top.view, &top.watch, began + opts->interval) ||
		    done == opts->periods)
			break;
		began = next_period(began, opts->interval);
		ret = top.view.paused ? 0 : map_monitor_update(&top.monitor, err);
		screen_list_refresh(&top.view);
	}
	return ret;
}
