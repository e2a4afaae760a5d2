#include <math.h>

#include "base/cleanup.h"
#include "profile/output.h"
#include "skeleton/buckets.h"

/* Rare events need more places than times do. */
static void put_real(struct json_writer *writer, const char *key, bool known, double value)
{
	json_write_double(json_write_key(writer, key), known ? value : NAN,
			  value && fabs(value) < 1 ? 6 : 3);
}

static void put_figures(struct json_writer *writer, const struct section *section,
			const struct row *row)
{
	const struct figures *figures = &row->figures;
	bool known = !row->unavailable, counted = known && !row->estimate;

	json_write_optional(json_write_key(writer, "run_cnt"),
			    section->target->method && !section->target->uncounted, section->runs);
	json_write_optional(json_write_key(writer, "value"), known, figures->value);
	json_write_optional(json_write_key(writer, "enabled"), counted, figures->enabled);
	json_write_optional(json_write_key(writer, "running"), counted, figures->running);
	json_write_double(json_write_key(writer, "value_scaled"),
			  known ? figures->value_scaled : NAN, 0);
	put_real(writer, "per_run", known, figures->own);
	put_real(writer, "per_run_error", known, figures->error);
	put_real(writer, "per_run_measured", known, figures->measured);
	put_real(writer, "per_run_overhead", known, figures->overhead);
	if (row->estimate) {
		json_write_u64(json_write_key(writer, "samples"), figures->samples);
		json_write_double(json_write_key(writer, "value_error"),
				  known ? figures->value_error : NAN, 0);
	}
	if (row->estimate || !isnan(row->cpu_percent)) {
		put_real(writer, "cpu_percent", known, row->cpu_percent);
		put_real(writer, "cpu_percent_error", known, row->cpu_percent_error);
	}
	if (row->ratio_label) {
		put_real(writer, "ratio", true, row->own_ratio);
		json_write_string(json_write_key(writer, "ratio_label"), row->ratio_label);
	}
	json_write_optional(
		json_write_key(writer, "missed"),
		(known && figures->runs == section->runs && !section->target->uncounted) ||
			row->missed_all,
		section->runs - figures->counted);
}

static void put_distribution(struct json_writer *writer, const struct row *row)
{
	const struct figures *figures = &row->figures;
	bool known = !row->unavailable && figures->buckets;

	put_real(writer, "p50", known, figures_percentile(figures, 0.5));
	put_real(writer, "p90", known, figures_percentile(figures, 0.9));
	put_real(writer, "p99", known, figures_percentile(figures, 0.99));
	put_real(writer, "p999", known, figures_percentile(figures, 0.999));
	json_write_optional(json_write_key(writer, "max"), known, figures->max);
	json_write_key(writer, "buckets");
	if (!known) {
		json_write_null(writer);
		return;
	}
	json_write_array(writer);
	for (size_t i = 0; i < BUCKET_COUNT; i++) {
		if (!figures->buckets[i])
			continue;
		json_write_object(writer);
		json_write_u64(json_write_key(writer, "lo"), bucket_lowest(i));
		json_write_u64(json_write_key(writer, "hi"), bucket_lowest(i + 1) - 1);
		json_write_u64(json_write_key(writer, "count"), figures->buckets[i]);
		json_write_end(writer);
	}
	json_write_end(writer);
}

static void put_group(struct json_writer *writer, const struct report *report,
		      const struct section *section)
{
	json_write_key(writer, report->question->by == GROUP_CPU ? "cpu" : "retval");
	if (section->grouped)
		json_write_i64(writer, section->group);
	else
		json_write_null(writer);
	if (report->question->by == GROUP_RETVAL)
		json_write_string(json_write_key(writer, "retval_name"),
				  section_retval_name(report, section));
}

static void put_setting(struct json_writer *writer, const struct report *report,
			const struct section *section, const struct row *row)
{
	const struct target *target = section->target;
	bool by_stats = by_samples(target) && !row->estimate;
	auto_free char *note = report_note(report, target);

	json_write_string(json_write_key(writer, "method"), by_stats ? stats_method.name :
							    target->method ?
								       target->method->ops->name :
								       NULL);
	if (target->why && target->method)
		json_write_string(json_write_key(writer, "method_reason"), target->why);
	json_write_u64(json_write_key(writer, "prog_id"), target->prog->info.id);
	json_write_string(json_write_key(writer, "prog_name"), target->prog->name);
	if (report->question->func)
		json_write_string(json_write_key(writer, "func"), target->func.name);
	json_write_double(json_write_key(writer, "seconds"), section->seconds, 6);
	if (report->question->duty < 1)
		json_write_double(json_write_key(writer, "elapsed"), report->elapsed, 6);
	put_real(writer, "runs_per_sec", section->seconds > 0 && !target->uncounted,
		 (double)section->runs / section->seconds);
	json_write_bool(json_write_key(writer, "estimate"), row->estimate);
	json_write_bool(json_write_key(writer, "disturbed"), target->disturbance);
	if (note)
		json_write_string(json_write_key(writer, "note"), note);
}

void out_profile_json(struct out *out, const struct report *report, bool periodic)
{
	struct json_writer *writer = &out->writer;

	json_write_array(writer);
	vec_each(section, &report->sections) {
		vec_each(row, &section->rows) {
			json_write_object(writer);
			json_write_string(json_write_key(writer, "metric"), row->metric->name);
			put_figures(writer, section, row);
			if (row->unavailable)
				json_write_string(json_write_key(writer, "unavailable"),
						  row->unavailable);
			if (report->question->by)
				put_group(writer, report, section);
			if (periodic)
				json_write_double(json_write_key(writer, "timestamp"),
						  report->timestamp, 3);
			put_setting(writer, report, section, row);
			if (report->question->hist)
				put_distribution(writer, row);
			json_write_end(writer);
		}
	}
	json_write_end(writer);
}
