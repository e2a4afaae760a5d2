#include <math.h>

#include "base/cleanup.h"
#include "profile/output.h"
#include "skeleton/buckets.h"

/* Rare events need more places than times do. */
static void put_real(struct jw *jw, const char *key, bool known, double value)
{
	jw_double(jw_key(jw, key), known ? value : NAN, value && fabs(value) < 1 ? 6 : 3);
}

static void put_figures(struct jw *jw, const struct section *section, const struct row *row)
{
	const struct figures *figures = &row->figures;
	bool known = !row->unavailable, counted = known && !row->estimate;

	jw_optional(jw_key(jw, "run_cnt"), section->target->method && !section->target->uncounted,
		    section->runs);
	jw_optional(jw_key(jw, "value"), known, figures->value);
	jw_optional(jw_key(jw, "enabled"), counted, figures->enabled);
	jw_optional(jw_key(jw, "running"), counted, figures->running);
	jw_double(jw_key(jw, "value_scaled"), known ? figures->value_scaled : NAN, 0);
	put_real(jw, "per_run", known, figures->own);
	put_real(jw, "per_run_error", known, figures->error);
	put_real(jw, "per_run_measured", known, figures->measured);
	put_real(jw, "per_run_overhead", known, figures->overhead);
	if (row->estimate) {
		jw_u64(jw_key(jw, "samples"), figures->samples);
		jw_double(jw_key(jw, "value_error"), known ? figures->value_error : NAN, 0);
	}
	if (row->estimate || !isnan(row->cpu_percent)) {
		put_real(jw, "cpu_percent", known, row->cpu_percent);
		put_real(jw, "cpu_percent_error", known, row->cpu_percent_error);
	}
	if (row->ratio_label) {
		put_real(jw, "ratio", true, row->own_ratio);
		jw_string(jw_key(jw, "ratio_label"), row->ratio_label);
	}
	jw_optional(jw_key(jw, "missed"),
		    (known && figures->runs == section->runs && !section->target->uncounted) ||
			    row->missed_all,
		    section->runs - figures->counted);
}

static void put_distribution(struct jw *jw, const struct row *row)
{
	const struct figures *figures = &row->figures;
	bool known = !row->unavailable && figures->buckets;

	put_real(jw, "p50", known, figures_percentile(figures, 0.5));
	put_real(jw, "p90", known, figures_percentile(figures, 0.9));
	put_real(jw, "p99", known, figures_percentile(figures, 0.99));
	put_real(jw, "p999", known, figures_percentile(figures, 0.999));
	jw_optional(jw_key(jw, "max"), known, figures->max);
	jw_key(jw, "buckets");
	if (!known) {
		jw_null(jw);
		return;
	}
	jw_array(jw);
	for (size_t i = 0; i < BUCKET_COUNT; i++) {
		if (!figures->buckets[i])
			continue;
		jw_object(jw);
		jw_u64(jw_key(jw, "lo"), bucket_lowest(i));
		jw_u64(jw_key(jw, "hi"), bucket_lowest(i + 1) - 1);
		jw_u64(jw_key(jw, "count"), figures->buckets[i]);
		jw_end(jw);
	}
	jw_end(jw);
}

static void put_group(struct jw *jw, const struct report *report, const struct section *section)
{
	jw_key(jw, report->question->by == GROUP_CPU ? "cpu" : "retval");
	if (section->grouped)
		jw_i64(jw, section->group);
	else
		jw_null(jw);
	if (report->question->by == GROUP_RETVAL)
		jw_string(jw_key(jw, "retval_name"), section_retval_name(report, section));
}

static void put_setting(struct jw *jw, const struct report *report, const struct section *section,
			const struct row *row)
{
	const struct target *target = section->target;
	bool by_stats = by_samples(target) && !row->estimate;
	auto_free char *note = report_note(report, target);

	jw_string(jw_key(jw, "method"), by_stats       ? stats_method.name :
					target->method ? target->method->ops->name :
							 NULL);
	if (target->why && target->method)
		jw_string(jw_key(jw, "method_reason"), target->why);
	jw_u64(jw_key(jw, "prog_id"), target->prog->info.id);
	jw_string(jw_key(jw, "prog_name"), target->prog->name);
	if (report->question->func)
		jw_string(jw_key(jw, "func"), target->func.name);
	jw_double(jw_key(jw, "seconds"), section->seconds, 6);
	if (report->question->duty < 1)
		jw_double(jw_key(jw, "elapsed"), report->elapsed, 6);
	put_real(jw, "runs_per_sec", section->seconds > 0 && !target->uncounted,
		 (double)section->runs / section->seconds);
	jw_bool(jw_key(jw, "estimate"), row->estimate);
	jw_bool(jw_key(jw, "disturbed"), target->disturbance);
	if (note)
		jw_string(jw_key(jw, "note"), note);
}

void out_profile_json(struct out *out, const struct report *report, bool periodic)
{
	struct jw *jw = &out->jw;

	jw_array(jw);
	vec_each(section, &report->sections) {
		vec_each(row, &section->rows) {
			jw_object(jw);
			jw_string(jw_key(jw, "metric"), row->metric->name);
			put_figures(jw, section, row);
			if (row->unavailable)
				jw_string(jw_key(jw, "unavailable"), row->unavailable);
			if (report->question->by)
				put_group(jw, report, section);
			if (periodic)
				jw_double(jw_key(jw, "timestamp"), report->timestamp, 3);
			put_setting(jw, report, section, row);
			if (report->question->hist)
				put_distribution(jw, row);
			jw_end(jw);
		}
	}
	jw_end(jw);
}
