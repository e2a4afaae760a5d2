#include <math.h>
#include <sys/param.h>

#include "print/units.h"
#include "profile/histogram.h"
#include "profile/output_cells.h"
#include "profile/output_forms.h"

static const struct {
	const char *name;
	double share;
} percentiles[] = { { "p50", 0.5 }, { "p90", 0.9 }, { "p99", 0.99 }, { "p99.9", 0.999 } };

static void print_total(struct out *out, const struct report_row *row)
{
	const struct figures *figures = &row->figures;
	char line[512] = "";

	if (row->unavailable) {
		out_text(out, "%18s %s\n", report_absence(row), row->name);
		return;
	}
	TEXT_APPEND(line, "%18llu %s", (unsigned long long)figures->value, row->name);
	if (!isnan(row->raw_ratio))
		TEXT_APPEND(line, "%*s# %8.2f %s", MAX(39 - (int)strlen(line), 1), "",
			    row->raw_ratio, row->ratio_label);
	if (figures->running < figures->enabled)
		TEXT_APPEND(line, "%*s(%4.2f%%)", MAX(75 - (int)strlen(line), 1), "",
			    100.0 * (double)figures->running / (double)figures->enabled);
	out_text(out, "%s\n", line);
}

static void print_costs(struct out *out, const struct report_group *group)
{
	enum {
		METRIC,
		OWN,
		ERROR,
		MEASURED,
		OVERHEAD,
		RATIO
	};
	static const struct column columns[] = {
		[METRIC] = { .heading = "per run", .width = 12 },
		[OWN] = { .heading = "program", .right = true, .width = 9 },
		[ERROR] = { .heading = "±95%", .right = true, .width = 6 },
		[MEASURED] = { .heading = "measured", .right = true, .width = 9 },
		[OVERHEAD] = { .heading = "overhead", .right = true },
		[RATIO] = { .heading = "" },
	};
	cleanup(table_done) struct table table;

	table_init(&table, out, columns, ARRAY_SIZE(columns));
	vec_each(row, &group->rows) {
		if (row->unavailable)
			continue;
		table_add_row(&table, 0);
		table_put_text(&table, METRIC, report_metric_label(row));
		put_own_cost(&table, OWN, row);
		put_cost(&table, ERROR, row->figures.error);
		put_cost(&table, MEASURED, row->figures.measured);
		put_cost(&table, OVERHEAD, row->figures.overhead);
		if (!isnan(row->own_ratio))
			table_put_format(&table, RATIO, " # %.2f %s", row->own_ratio,
					 row->ratio_label);
	}
	if (!table.rows.len)
		return;
	out_text(out, "\n");
	table_print(&table, NULL);
}

static void print_distribution(struct out *out, const struct report_row *row)
{
	out_text(out, "\n%s:", report_metric_label(row));
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
		out_text(out, "  %s %.0f", percentiles[i].name,
			 figures_percentile(&row->figures, percentiles[i].share));
	out_text(out, "  max %llu\n", (unsigned long long)row->figures.max);
	out_histogram(out, &row->figures);
}

static void describe_share(char *text, size_t size, const struct report_row *row)
{
	if (row && !row->share_is_estimate && !isnan(row->cpu_percent))
		text_append(text, size, "%.2f%% of a CPU", row->cpu_percent);
	if (row && row->share_is_estimate && !isnan(row->cpu_percent_error))
		text_append(text, size, "%.1f%% ± %.1f of a CPU", row->cpu_percent,
			    row->cpu_percent_error);
}

static void print_footer(struct out *out, const struct report *report,
			 const struct report_prog *prog, const struct report_group *group)
{
	const struct report_row *time = report_time_row(group);
	auto_free char *label = report_group_label(report, prog, group);
	uint64_t missed = 0;
	char share[64] = "";

	out_string(out, NULL, "%s", *prog->name ? prog->name : "program");
	out_text(out, " (id %u)", prog->id);
	if (prog->owner)
		out_string(out, NULL, ", owner %s", prog->owner);
	if (prog->func)
		out_string(out, NULL, ", func %s", prog->func);
	out_text(out, "%s%s: ", *label ? ", " : "", label);
	if (!prog->method) {
		out_text(out, "not measured\n");
		return;
	}
	if (report->has_duty)
		out_text(out, "%.2f of %.2f s", prog->seconds, report->elapsed);
	else
		out_text(out, "%.2f s", prog->seconds);
	describe_share(share, sizeof(share), time);
	out_text(out, "%s%s", *share ? ", " : "", share);
	if (!isnan(report_runs_per_second(prog, group)))
		out_text(out, ", %.0f runs/s", report_runs_per_second(prog, group));
	out_text(out, ", method %s", prog->method);
	if (prog->sampled && time && !time->estimate)
		out_text(out, " (estimates; time by %s)", time->source);
	else if (prog->sampled)
		out_text(out, " (estimates)");
	vec_each(row, &group->rows)
		if (!row->unavailable && !row->estimate)
			missed = MAX(missed, group->runs - row->figures.counted);
	if (missed)
		out_text(out, ", %llu runs missed", (unsigned long long)missed);
	if (prog->kernel_missed > 0)
		out_text(out, ", %.0f runs skipped by the kernel", prog->kernel_missed);
	out_text(out, "%s\n", prog->disturbed ? ", disturbed" : "");
}

static bool same_reason(const struct report_row *a, const struct report_row *b)
{
	return a->unavailable && b->unavailable && streq(a->unavailable, b->unavailable);
}

/* Prints a line for each reason why figures are missing, with the metrics that it applies to. */
static void print_reasons(struct out *out, const struct report_prog *prog)
{
	const struct report_group *group = &prog->groups.at[prog->groups.len - 1];

	if (prog->method && prog->why) {
		out_text(out, "  method %s: ", prog->method);
		out_string(out, NULL, "%s\n", prog->why);
	}
	vec_each(row, &group->rows) {
		const struct report_row *first = group->rows.at;

		if (!row->unavailable)
			continue;
		while (!same_reason(first, row))
			first++;
		if (first != row)
			continue;
		vec_each(other, &group->rows)
			if (same_reason(other, row))
				out_text(out, "%s%s", other == row ? "  no " : ", ", other->name);
		out_string(out, NULL, ": %s\n", row->unavailable);
	}
}

static void print_block(struct out *out, const struct report *report,
			const struct report_prog *prog, const struct report_group *group)
{
	if (prog->has_run_count)
		out_text(out, "%18llu run_cnt\n", (unsigned long long)group->runs);
	else if (prog->method)
		out_text(out, "%18s run_cnt\n", "<not counted>");
	vec_each(row, &group->rows)
		print_total(out, row);
	if (group->runs)
		print_costs(out, group);
	vec_each(row, &group->rows)
		if (!row->unavailable && row->figures.buckets)
			print_distribution(out, row);
	print_footer(out, report, prog, group);
}

void report_print_blocks(struct out *out, const struct report *report)
{
	vec_each(prog, &report->progs) {
		vec_each(group, &prog->groups) {
			if (prog != report->progs.at || group != prog->groups.at)
				out_text(out, "\n");
			print_block(out, report, prog, group);
		}
		print_reasons(out, prog);
	}
}

enum {
	CLOCK,
	ID,
	PROGRAM,
	OWNER,
	BY,
	RATE,
	METRIC_NAME,
	PER_RUN,
	PER_RUN_ERROR,
	P50,
	MAXIMUM = P50 + ARRAY_SIZE(percentiles),
	REMARKS
};

/* The widths are generous, so that the rows of all periods line up. */
static void init_rows(struct table *table, struct out *out, const struct report *report)
{
	const struct column columns[] = {
		[CLOCK] = { .heading = "clock", .width = 12 },
		[ID] = { .heading = "id", .right = true, .width = 6 },
		[PROGRAM] = { .heading = "program", .width = 20 },
		[OWNER] = { .heading = "owner", .width = 15 },
		[BY] = { .heading = report->by ? "by" : NULL, .width = 14 },
		[RATE] = { .heading = "runs/s", .right = true, .width = 10, .decimals = 1 },
		[METRIC_NAME] = { .heading = "metric", .width = 12 },
		[PER_RUN] = { .heading = "per run", .right = true, .width = 10 },
		[PER_RUN_ERROR] = { .heading = "±95%", .right = true, .width = 7 },
	};

	table_init(table, out, columns, ARRAY_SIZE(columns));
	table->gap = 1;
	for (size_t i = 0; i <= ARRAY_SIZE(percentiles); i++) {
		const char *name = i < ARRAY_SIZE(percentiles) ? percentiles[i].name : "max";

		table_add_column(table, &(struct column){ .heading = report->hist ? name : NULL,
							  .right = true,
							  .width = 9 });
	}
	table_add_column(table, &(struct column){ .heading = "" });
}

static void put_figures(struct table *table, const struct report_prog *prog,
			const struct report_row *row)
{
	const struct figures *figures = &row->figures;
	char remarks[1024] = "";

	table_put_text(table, METRIC_NAME, report_metric_label(row));
	if (row->unavailable) {
		TEXT_APPEND(remarks, "%s", report_absence(row));
		if (row->estimate || row->missed_all)
			TEXT_APPEND(remarks, ": %s", row->unavailable);
	} else {
		put_own_cost(table, PER_RUN, row);
		put_cost(table, PER_RUN_ERROR, figures->error);
	}
	if (!row->unavailable && figures->buckets) {
		for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
			table_put_number(table, P50 + i,
					 figures_percentile(figures, percentiles[i].share));
		table_put_number(table, MAXIMUM, (double)figures->max);
	}
	describe_share(remarks, sizeof(remarks), row);
	if (prog->kernel_missed > 0)
		TEXT_APPEND(remarks, "  %.0f runs skipped by the kernel", prog->kernel_missed);
	table_put_format(table, REMARKS, "%s%s%s", remarks, row->estimate ? "  estimate" : "",
			 prog->disturbed ? "  disturbed" : "");
}

static void add_rows(struct table *table, const struct report *report,
		     const struct report_prog *prog, const char *clock)
{
	vec_each(group, &prog->groups) {
		auto_free char *label = report_group_label(report, prog, group);

		vec_each(row, &group->rows) {
			table_add_row(table, 0);
			table_put_text(table, CLOCK, clock);
			table_put_number(table, ID, prog->id);
			table_put_text(table, PROGRAM, prog->name);
			table_put_text(table, OWNER, prog->owner);
			table_put_text(table, BY, label);
			table_put_number(table, RATE, report_runs_per_second(prog, group));
			put_figures(table, prog, row);
		}
	}
}

void report_print_rows(struct out *out, const struct report *report, bool with_heading)
{
	cleanup(table_done) struct table table;
	char clock[32] = "";

	TEXT_APPEND(clock, "%s.%03d", time_of_day(report->timestamp).text,
		    (int)(fmod(report->timestamp, 1) * 1000));
	init_rows(&table, out, report);
	table.no_heading = !with_heading;
	vec_each(prog, &report->progs) {
		add_rows(&table, report, prog, clock);
		if (!with_heading)
			continue;
		out_string(out, NULL, "%s", prog->name);
		out_text(out, " (id %u): method %s\n", prog->id, prog->method ?: "none");
		print_reasons(out, prog);
	}
	out_text(out, "%s", with_heading ? "\n" : "");
	table_print(&table, NULL);
}
