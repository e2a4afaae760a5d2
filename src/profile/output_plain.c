#include <math.h>
#include <sys/param.h>
#include <time.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "kernel/retval.h"
#include "profile/histogram.h"
#include "profile/output.h"

static const struct {
	const char *name;
	double share;
} percentiles[] = { { "p50", 0.5 }, { "p90", 0.9 }, { "p99", 0.99 }, { "p99.9", 0.999 } };

const char *section_retval_name(const struct report *report, const struct section *section)
{
	const struct target *target = section->target;

	/* A subprogram's values mean whatever its caller takes them to. */
	if (report->question->by != GROUP_RETVAL || !section->grouped || target->func.first_insn)
		return NULL;
	return retval_name(target->prog->info.type, section->group);
}

/* Such as "cpu 3" or "XDP_DROP"; empty if the section is all of the program's runs. */
static char *group_label(const struct report *report, const struct section *section)
{
	const char *name = section_retval_name(report, section);
	bool first = section == report->sections.at || section[-1].target != section->target;

	if (!section->grouped)
		return xasprintf("%s", first ? "" : "other");
	if (name)
		return xasprintf("%s", name);
	return xasprintf("%s %lld", report->question->by == GROUP_CPU ? "cpu" : "retval",
			 (long long)section->group);
}

static const char *absence(const struct row *row)
{
	return row->supported ? "<not counted>" : "<not supported>";
}

static const char *label_of(const struct row *row)
{
	return row->metric->is_time ? "time (ns)" : row->metric->name;
}

static int label_width(const struct report *report)
{
	const struct metrics *metrics = &report->question->metrics;
	size_t width = strlen("instructions");

	for (size_t i = 0; i < metrics->len; i++)
		width = MAX(width, strlen(metrics->at[i].name));
	return (int)width;
}

static void put_number(struct out *out, int width, double value)
{
	if (isnan(value))
		out_text(out, " %*s", width, "-");
	else
		out_text(out, " %*.*f", width, value > 0 && value < 0.0995 ? 4 : 1, value);
}

static void put_total(struct out *out, const struct row *row)
{
	const struct figures *figures = &row->figures;
	char line[512] = "";

	if (row->unavailable) {
		out_text(out, "%18s %s\n", absence(row), row->metric->name);
		return;
	}
	TEXT_APPEND(line, "%18llu %s", (unsigned long long)figures->value, row->metric->name);
	if (!isnan(row->raw_ratio))
		TEXT_APPEND(line, "%*s# %8.2f %s", MAX(39 - (int)strlen(line), 1), "",
			    row->raw_ratio, row->ratio_label);
	if (figures->running < figures->enabled)
		TEXT_APPEND(line, "%*s(%4.2f%%)", MAX(75 - (int)strlen(line), 1), "",
			    100.0 * (double)figures->running / (double)figures->enabled);
	out_text(out, "%s\n", line);
}

static void put_costs(struct out *out, const struct section *section, int width)
{
	out_text(out, "\n%-*s %10s    ±95%% %10s %9s\n", width, "per run", "program", "measured",
		 "overhead");
	vec_each(row, &section->rows) {
		if (row->unavailable)
			continue;
		out_text(out, "%-*s", width, label_of(row));
		put_number(out, 10, row->figures.own);
		put_number(out, 7, row->figures.error);
		put_number(out, 10, row->figures.measured);
		put_number(out, 9, row->figures.overhead);
		if (!isnan(row->own_ratio))
			out_text(out, "   # %.2f %s", row->own_ratio, row->ratio_label);
		out_text(out, "\n");
	}
}

static void put_distribution(struct out *out, const struct row *row)
{
	out_text(out, "\n%s:", label_of(row));
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
		out_text(out, "  %s %.0f", percentiles[i].name,
			 figures_percentile(&row->figures, percentiles[i].share));
	out_text(out, "  max %llu\n", (unsigned long long)row->figures.max);
	out_histogram(out, &row->figures);
}

static void put_share(struct out *out, const struct row *row)
{
	if (!isnan(row->cpu_percent))
		out_text(out, ", %.1f%% ± %.1f of a CPU", row->cpu_percent, row->cpu_percent_error);
}

static void put_footer(struct out *out, const struct report *report, const struct section *section)
{
	const struct target *target = section->target;
	auto_free char *group = group_label(report, section);
	uint64_t missed = 0;

	out_string(out, NULL, "%s", *target->prog->name ? target->prog->name : "program");
	out_text(out, " (id %u)", target->prog->info.id);
	if (report->question->func)
		out_string(out, NULL, ", func %s", target->func.name);
	out_text(out, "%s%s: ", *group ? ", " : "", group);
	if (!target->method) {
		out_text(out, "not measured\n");
		return;
	}
	if (report->question->duty < 1)
		out_text(out, "%.2f of %.2f s", section->seconds, report->elapsed);
	else
		out_text(out, "%.2f s", section->seconds);
	if (section->seconds > 0 && !target->uncounted)
		out_text(out, ", %.0f runs/s", (double)section->runs / section->seconds);
	vec_each(row, &section->rows)
		put_share(out, row);
	out_text(out, ", method %s", target->method->ops->name);
	vec_each(row, &section->rows)
		if (by_samples(target) && row->metric->is_time)
			out_text(out, "%s",
				 row->estimate ? " (estimates)" : " (estimates; time by stats)");
	vec_each(row, &section->rows)
		if (!row->unavailable && !row->estimate)
			missed = MAX(missed, section->runs - row->figures.counted);
	if (missed)
		out_text(out, ", %llu runs missed", (unsigned long long)missed);
	out_text(out, "%s\n", target->disturbance ? ", disturbed" : "");
}

static bool same_reason(const struct row *a, const struct row *b)
{
	return a->unavailable && b->unavailable && streq(a->unavailable, b->unavailable);
}

/* A line for each reason, with all the metrics that it explains. */
static void put_reasons(struct out *out, const struct section *section)
{
	const struct target *target = section->target;

	if (target->method && target->why) {
		out_text(out, "  why %s: ", target->method->ops->name);
		out_string(out, NULL, "%s\n", target->why);
	}
	vec_each(row, &section->rows) {
		const struct row *first = section->rows.at;

		if (!row->unavailable)
			continue;
		while (!same_reason(first, row))
			first++;
		if (first != row)
			continue;
		vec_each(other, &section->rows)
			if (same_reason(other, row))
				out_text(out, "%s%s", other == row ? "  no " : ", ",
					 other->metric->name);
		out_string(out, NULL, ": %s\n", row->unavailable);
	}
}

static bool ends_target(const struct report *report, const struct section *section)
{
	return section + 1 == report->sections.at + report->sections.len ||
	       section[1].target != section->target;
}

void out_profile_blocks(struct out *out, const struct report *report)
{
	vec_each(section, &report->sections) {
		bool has_costs = false;

		out_text(out, "%s", section == report->sections.at ? "" : "\n");
		if (section->target->uncounted)
			out_text(out, "%18s run_cnt\n", "<not counted>");
		else if (section->target->method)
			out_text(out, "%18llu run_cnt\n", (unsigned long long)section->runs);
		vec_each(row, &section->rows) {
			put_total(out, row);
			has_costs |= !row->unavailable && section->runs;
		}
		if (has_costs)
			put_costs(out, section, label_width(report));
		vec_each(row, &section->rows)
			if (!row->unavailable && row->figures.buckets)
				put_distribution(out, row);
		put_footer(out, report, section);
		if (ends_target(report, section))
			put_reasons(out, section);
	}
}

static void put_row_heading(struct out *out, const struct report *report)
{
	vec_each(section, &report->sections) {
		if (!ends_target(report, section))
			continue;
		out_string(out, NULL, "%s", section->target->prog->name);
		out_text(out, " (id %u): method %s\n", section->target->prog->info.id,
			 section->target->method ? section->target->method->ops->name : "none");
		put_reasons(out, section);
	}
	out_text(out, "\n%-12s %6s %-20s", "clock", "id", "program");
	if (report->question->by)
		out_text(out, " %-14s", "by");
	out_text(out, " %10s %-*s %10s    ±95%%", "runs/s", label_width(report), "metric",
		 "per run");
	for (size_t i = 0; report->question->hist && i < ARRAY_SIZE(percentiles); i++)
		out_text(out, " %9s", percentiles[i].name);
	out_text(out, "%s\n", report->question->hist ? "       max" : "");
}

static void put_row_figures(struct out *out, const struct row *row)
{
	const struct figures *figures = &row->figures;

	if (row->unavailable) {
		out_text(out, " %s", absence(row));
		if (row->estimate || row->missed_all)
			out_string(out, NULL, ": %s", row->unavailable);
		return;
	}
	put_number(out, 10, figures->own);
	put_number(out, 7, figures->error);
	if (!figures->buckets)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
		out_text(out, " %9.0f", figures_percentile(figures, percentiles[i].share));
	out_text(out, " %9llu", (unsigned long long)figures->max);
}

void out_profile_rows(struct out *out, const struct report *report, bool with_heading)
{
	time_t seconds = (time_t)report->timestamp;
	char clock[32];
	struct tm local;

	strftime(clock, sizeof(clock), "%T", localtime_r(&seconds, &local));
	TEXT_APPEND(clock, ".%03d", (int)(fmod(report->timestamp, 1) * 1000));
	if (with_heading)
		put_row_heading(out, report);
	vec_each(section, &report->sections) {
		auto_free char *group = group_label(report, section);

		vec_each(row, &section->rows) {
			out_text(out, "%s %6u", clock, section->target->prog->info.id);
			out_string(out, NULL, " %-20s", section->target->prog->name);
			if (report->question->by)
				out_text(out, " %-14s", group);
			put_number(out, 10,
				   section->seconds > 0 && !section->target->uncounted ?
					   (double)section->runs / section->seconds :
					   NAN);
			out_text(out, " %-*s", label_width(report), label_of(row));
			put_row_figures(out, row);
			put_share(out, row);
			out_text(out, "%s", row->estimate ? "  estimate" : "");
			out_text(out, "%s\n", section->target->disturbance ? "  disturbed" : "");
		}
	}
}
