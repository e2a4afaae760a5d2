/* Drawing the pages of the full-screen view. */
#include "top/view.h"

#ifdef HAVE_NCURSES

#include <curses.h>
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "hotspots/output.h"

#define FIRST_LIST_ROW 2
#define CHART_HEIGHT 4

/* In the order of enum top_order. */
static const char *const order_names[] = { "CPU share", "runs a second", "time a run", "name",
					   "id" };

static const char *const help[] = {
	"Keys",
	"",
	"  Up, Down, j, k   choose a program; also Page Up, Page Down, Home and End",
	"  Enter            open it: its history, and its hottest lines",
	"  Esc              go back, or clear the filter",
	"  c r t n i        sort by CPU share, runs a second, time a run, name or id",
	"  /                filter by name, type or owner; Enter ends the text",
	"  Space, p         pause, and go on",
	"  ?                this page",
	"  q                quit",
	"",
	"NS/RUN is the program's own time, with the overhead of measuring removed.",
	"CPU% is the share of one CPU. A - was not measured: a program that is entered",
	"by a tail call, or as an extension, is billed to the one that started it.",
	"A ! marks a program with a tracer on it, whose cost is in its figures.",
	"A * marks one whose figures have a blind spot; open it to see which.",
};

/* One line, cut to the screen's width. */
static printf_like(3) void put(int row, attr_t style, const char *format, ...)
{
	auto_free char *safe = NULL;
	va_list args;

	va_start(args, format);
	safe = text_safe_format(format, args);
	va_end(args);
	if (row >= LINES)
		return;
	mvinsstr(row, 0, safe);
	mvchgat(row, 0, -1, style, 0, NULL);
}

static void draw_list(struct top_view *view, const struct census *census)
{
	auto_free char *heading = NULL;
	auto_vec struct top_list list = {};
	size_t height = view->list_height = MAX(LINES - FIRST_LIST_ROW - 1, 1), selected;

	top_list_make(&list, census, view->order, view->filter);
	top_list_fit(&list, COLS);
	heading = top_line(&list, NULL);
	selected = top_view_selected_row(view, &list);
	view->first_row =
		MAX(MIN(view->first_row, selected), selected < height ? 0 : selected - height + 1);
	put(0, A_NORMAL, "%zu of %zu programs, by %s%s%s%s", list.len, census->residents.len,
	    order_names[view->order], *view->filter ? ", matching " : "", view->filter,
	    view->paused ? "  [paused]" : "");
	put(1, A_BOLD, "%s", heading);
	for (size_t i = 0; i < height && view->first_row + i < list.len; i++) {
		auto_free char *line = top_line(&list, list.at[view->first_row + i]);

		put(FIRST_LIST_ROW + (int)i, view->first_row + i == selected ? A_REVERSE : A_NORMAL,
		    "%s", line);
	}
}

/* A column for each period, the latest on the right. FIELD is an offset in struct load. */
static void draw_chart(int top, const struct resident *resident, size_t field, const char *title)
{
	size_t count = MIN(MIN(resident->periods, CENSUS_HISTORY), (size_t)MAX(COLS - 2, 0));
	double values[CENSUS_HISTORY], highest = 0;

	for (size_t i = 0; i < count; i++) {
		const struct load *load =
			&resident->history[(resident->periods - count + i) % CENSUS_HISTORY];

		memcpy(&values[i], (const char *)load + field, sizeof(double));
		highest = fmax(highest, values[i]);
	}
	put(top, A_BOLD, "%s, up to %.1f", title, highest);
	for (int level = 0; level < CHART_HEIGHT; level++) {
		char row[CENSUS_HISTORY + 1] = "";

		for (size_t i = 0; i < count; i++) {
			double filled = values[i] / highest * CHART_HEIGHT - level;

			row[i] = filled >= 0.75		     ? '#' :
				 filled >= 0.25		     ? ':' :
				 !level && !isnan(values[i]) ? '_' :
							       ' ';
		}
		put(top + CHART_HEIGHT - level, A_NORMAL, "|%s", row);
	}
}

static void draw_hot_lines(int top, const struct hotspots *hotspots, const char *refusal)
{
	auto_vec struct hot_rows rows = {};

	put(top++, A_BOLD, "Hottest lines, from %llu samples",
	    (unsigned long long)hotspots->total.samples);
	if (refusal || hotspots->total.samples < ENOUGH_SAMPLES) {
		put(top, A_NORMAL, "%s", refusal ?: "too few samples so far");
		return;
	}
	hot_rows_rank(&rows, hotspots, HOT_BY_LINE);
	for (size_t i = 0; i < rows.len && top < LINES - 1; i++) {
		const struct hot_row *row = &rows.at[i];
		auto_free char *label = line_label(row->source.line, row->insn);

		put(top++, A_NORMAL, "%5.1f%%  %-22s %s", row->percent, label,
		    row->source.line ? row->source.line->source : row->source.func);
	}
}

static void draw_program(const struct top_view *view, const struct census *census,
			 const struct hotspots *hotspots, const char *refusal)
{
	struct top_list widths = { .type_width = 16, .owner_width = 15 };
	auto_free char *heading = top_line(&widths, NULL), *line = NULL;
	const struct resident *opened = NULL;
	int row = 5 + 2 * CHART_HEIGHT;

	vec_each(resident, &census->residents)
		if (resident->id == view->opened)
			opened = resident;
	if (!opened) {
		put(0, A_BOLD, "Program %u has been unloaded.", view->opened);
		draw_hot_lines(2, hotspots, refusal);
		return;
	}
	line = top_line(&widths, opened);
	put(0, A_BOLD, "%s%s", opened->name, view->paused ? "  [paused]" : "");
	put(1, A_NORMAL, "%.*s", (int)(strlen(heading) - strlen("NAME")), heading);
	put(2, A_NORMAL, "%.*s", (int)(strlen(heading) - strlen("NAME")), line);
	draw_chart(3, opened, offsetof(struct load, runs_per_sec), "Runs a second");
	draw_chart(4 + CHART_HEIGHT, opened, offsetof(struct load, ns_per_run),
		   "Nanoseconds a run");
	each_blind_spot(spot, opened->blind_spots)
		put(row++, A_NORMAL, "* %s", blind_spot_note(spot));
	draw_hot_lines(row + 1, hotspots, refusal);
}

void top_view_draw(struct top_view *view, const struct census *census,
		   const struct hotspots *hotspots, const char *refusal)
{
	erase();
	if (view->helping)
		for (size_t i = 0; i < ARRAY_SIZE(help); i++)
			put((int)i, i ? A_NORMAL : A_BOLD, "%s", help[i]);
	else if (view->opened)
		draw_program(view, census, hotspots, refusal);
	else
		draw_list(view, census);
	move(LINES - 1, 0);
	clrtoeol();
	if (view->typing)
		put(LINES - 1, A_REVERSE, "filter: %s_", view->filter);
	else
		put(LINES - 1, A_REVERSE, "%s",
		    view->helping ?
			    "any key: back" :
		    view->opened ?
			    "Esc back   Space pause   ? keys   q quit" :
			    "Enter open   c r t n i sort   / filter   Space pause   ? keys   q quit");
	refresh();
}

#else

void top_view_draw(struct top_view *view, const struct census *census,
		   const struct hotspots *hotspots, const char *refusal)
{
}

#endif
