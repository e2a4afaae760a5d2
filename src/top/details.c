#include "top/details.h"

#include <math.h>
#include <sys/param.h>

#include "hotspots/hot_rows.h"
#include "profile/blind_spots.h"
#include "top/list.h"

#define CHART_HEIGHT 4

void top_details_switch(struct top_details *details, uint32_t id)
{
	cleanup(progs_close) struct progs progs = {};

	hotspots_close(&details->hotspots);
	details->refused =
		id && (progs_add(&progs, &(struct selector){ .by = BY_ID, .id = id },
				 &details->refusal) ||
		       hotspots_start(&details->hotspots, &progs, NULL, 0, &details->refusal));
}

/* A column for each period, the latest on the right. FIELD is an offset in struct prog_load. */
static void draw_chart(int top, const struct monitored_prog *prog, size_t field, const char *title)
{
	size_t count = MIN(MIN(prog->periods, LOAD_HISTORY), (size_t)MAX(screen_columns() - 2, 0));
	double values[LOAD_HISTORY], highest = 0;

	for (size_t i = 0; i < count; i++) {
		const struct prog_load *load =
			&prog->history[(prog->periods - count + i) % LOAD_HISTORY];

		memcpy(&values[i], (const char *)load + field, sizeof(double));
		highest = fmax(highest, values[i]);
	}
	screen_put(top, SCREEN_BOLD, "%s, up to %.1f", title, highest);
	for (int level = 0; level < CHART_HEIGHT; level++) {
		char row[LOAD_HISTORY + 1] = "";

		for (size_t i = 0; i < count; i++) {
			double filled = values[i] / highest * CHART_HEIGHT - level;

			row[i] = filled >= 0.75		     ? '#' :
				 filled >= 0.25		     ? ':' :
				 !level && !isnan(values[i]) ? '_' :
							       ' ';
		}
		screen_put(top + CHART_HEIGHT - level, SCREEN_PLAIN, "|%s", row);
	}
}

static void draw_hot_lines(int top, const struct hotspots *hotspots, const char *refusal)
{
	auto_vec struct hot_rows rows = {};

	screen_put(top++, SCREEN_BOLD, "Hottest lines, from %llu samples",
		   (unsigned long long)hotspots->total.samples);
	if (refusal || hotspots->total.samples < ENOUGH_SAMPLES) {
		screen_put(top, SCREEN_PLAIN, "%s", refusal ?: "too few samples so far");
		return;
	}
	hot_rows_rank(&rows, hotspots, HOT_BY_LINE);
	for (size_t i = 0; i < rows.len && top < screen_rows() - 1; i++) {
		const struct hot_row *row = &rows.at[i];
		auto_free char *label = line_label(row->source.line, row->insn);

		screen_put(top++, SCREEN_PLAIN, "%5.1f%%  %-22s %s", row->percent, label,
			   row->source.line ? row->source.line->source : row->source.func);
	}
}

/* Returns the first free row of the screen. */
static int draw_load(const struct prog_monitor *monitor, const struct monitored_prog *prog,
		     bool paused)
{
	auto_free char *heading = NULL, *line = NULL;
	cleanup(table_done) struct table table;
	int row = 5 + 2 * CHART_HEIGHT;

	top_table_make(&table, NULL, monitor, TOP_BY_PROG);
	table_fit(&table, screen_columns());
	heading = table_line(&table, NULL);
	line = table_line(&table, &table.rows.at[prog - monitor->progs.at]);
	screen_put(0, SCREEN_BOLD, "%s%s", prog->name, paused ? "  [paused]" : "");
	screen_put(1, SCREEN_PLAIN, "%s", heading);
	screen_put(2, SCREEN_PLAIN, "%s", line);
	draw_chart(3, prog, offsetof(struct prog_load, runs_per_sec), "Runs a second");
	draw_chart(4 + CHART_HEIGHT, prog, offsetof(struct prog_load, ns_per_run),
		   "Nanoseconds a run");
	each_blind_spot(spot, prog->blind_spots)
		screen_put(row++, SCREEN_PLAIN, "* %s", blind_spot_note(spot));
	return row;
}

void top_details_draw(struct top_details *details, const struct prog_monitor *monitor, uint32_t id,
		      bool paused)
{
	const struct monitored_prog *prog = prog_monitor_find(monitor, id);
	int row = prog ? draw_load(monitor, prog, paused) : 1;

	if (!prog)
		screen_put(0, SCREEN_BOLD, "Program %u has been unloaded.", id);
	if (!details->refused && !paused)
		details->refused = hotspots_drain(&details->hotspots, &details->refusal);
	draw_hot_lines(row + 1, &details->hotspots,
		       details->refused ? details->refusal.message : NULL);
}
