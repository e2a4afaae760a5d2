#include <math.h>

#include "profile/output_cells.h"
#include "profile/output_forms.h"

/* A column for each metric follows RATE, and these follow them. */
enum {
	TOTAL,
	CPU,
	RATE,
	FIRST_METRIC
};
enum {
	P50,
	P99,
	MISSED,
	METHOD,
	ID,
	OWNER,
	PROGRAM,
	GROUP
};

struct layout {
	size_t of_metric[MAX_METRICS + 1]; /* 0 if it has no column */
	size_t rest;			   /* the column of P50 */
};

static void add_metric_columns(struct table *table, struct layout *layout,
			       const struct report_prog *prog)
{
	vec_each(row, &prog->groups.at->rows)
		if (!layout->of_metric[row->metric])
			layout->of_metric[row->metric] = table_add_column(
				table,
				&(struct column){ .heading = row->is_time ? "ns/run" : row->name,
						  .right = true });
}

static void add_columns(struct table *table, struct layout *layout, const struct report *report)
{
	struct column rest[] = {
		[P50] = { .heading = report->hist ? "p50" : NULL, .right = true },
		[P99] = { .heading = report->hist ? "p99" : NULL, .right = true },
		[MISSED] = { .right = true },
		[METHOD] = { .heading = "method" },
		[ID] = { .heading = "id", .right = true },
		[OWNER] = { .heading = "owner" },
		[PROGRAM] = { .heading = "program" },
		[GROUP] = { .heading = report->by ? group_words[report->by - 1] : NULL },
	};

	table_add_column(table, &(struct column){});
	table_add_column(table,
			 &(struct column){ .heading = "CPU%", .right = true, .decimals = 2 });
	table_add_column(table, &(struct column){ .heading = "runs/s", .right = true });
	vec_each(prog, &report->progs) {
		add_metric_columns(table, layout, prog);
		if (prog->kernel_missed > 0)
			rest[MISSED].heading = "skipped";
	}
	layout->rest = table->columns.len;
	for (size_t i = 0; i < ARRAY_SIZE(rest); i++)
		table_add_column(table, &rest[i]);
}

static bool is_idle(const struct report_prog *prog, const struct report_group *group)
{
	return prog->has_run_count && !group->runs && !(prog->kernel_missed > 0) &&
	       report_group_total(group) == 0;
}

static void add_group(struct table *table, const struct layout *layout, const struct report *report,
		      const struct report_prog *prog, const struct report_group *group)
{
	auto_free char *label = report_group_label(report, prog, group);
	const struct report_row *time = report_time_row(group), *first = group->rows.at;
	size_t rest = layout->rest;

	table_add_row(table, prog->id);
	table_put_number(table, TOTAL, report_group_total(group));
	if (time && time->share_is_estimate && !isnan(time->cpu_percent))
		table_put_format(table, CPU, "~%.2f", time->cpu_percent);
	else
		table_put_number(table, CPU, time ? time->cpu_percent : NAN);
	table_put_number(table, RATE, report_runs_per_second(prog, group));
	vec_each(row, &group->rows) {
		size_t column = layout->of_metric[row->metric];

		if (row->unavailable)
			table_put_text(table, column, report_absence(row));
		else if (row->estimate && !isnan(row->figures.own))
			table_put_format(table, column, "~%.1f", row->figures.own);
		else
			put_own_cost(table, column, row);
	}
	table_put_number(table, rest + P50,
			 first->unavailable ? NAN : figures_percentile(&first->figures, 0.5));
	table_put_number(table, rest + P99,
			 first->unavailable ? NAN : figures_percentile(&first->figures, 0.99));
	if (group == prog->groups.at)
		table_put_number(table, rest + MISSED, prog->kernel_missed);
	table_put_text(table, rest + METHOD, prog->method);
	table_put_number(table, rest + ID, prog->id);
	table_put_text(table, rest + OWNER, prog->owner);
	table_put_format(table, rest + PROGRAM, "%s%s", prog->name,
			 prog->disturbed ? " (disturbed)" : "");
	table_put_text(table, rest + GROUP, label);
}

/* Takes LINE over. */
static void print_once(struct out *out, struct strings *printed, char *line)
{
	vec_each(earlier, printed) {
		if (streq(*earlier, line)) {
			free(line);
			return;
		}
	}
	strings_add(printed, line);
	out_string(out, NULL, "  %s\n", line);
}

static void print_reasons(struct out *out, const struct report *report)
{
	cleanup(strings_done) struct strings printed = {};

	vec_each(prog, &report->progs) {
		if (prog->sampled)
			print_once(out, &printed, xasprintf("~ marks an estimate from samples"));
		if (prog->method && prog->why)
			print_once(out, &printed,
				   xasprintf("method %s: %s", prog->method, prog->why));
		if (!prog->groups.at)
			continue;
		vec_each(row, &prog->groups.at->rows)
			if (row->unavailable)
				print_once(out, &printed,
					   xasprintf("no %s: %s", row->name, row->unavailable));
	}
}

void report_print_table(struct out *out, const struct report *report)
{
	cleanup(table_done) struct table table;
	struct layout layout = {};
	size_t idle = 0;

	table_init(&table, out, NULL, 0);
	add_columns(&table, &layout, report);
	vec_each(prog, &report->progs) {
		size_t before = table.rows.len;

		vec_each(group, &prog->groups)
			if (!is_idle(prog, group))
				add_group(&table, &layout, report, prog, group);
		idle += table.rows.len == before;
	}
	table_sort(&table, TOTAL, RATE);
	table_print(&table, NULL);
	out_text(out, "%zu program%s in %.2f s", report->progs.len,
		 report->progs.len == 1 ? "" : "s", report->elapsed);
	if (idle)
		out_text(out, "; %zu with no runs %s left out", idle, idle == 1 ? "is" : "are");
	out_text(out, "\n");
	print_reasons(out, report);
}
