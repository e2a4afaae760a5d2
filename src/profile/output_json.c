#include <math.h>

#include "base/cleanup.h"
#include "profile/output_forms.h"
#include "skeleton/buckets.h"

/* Rare events need more decimals than times do. */
static void put_real(struct json_writer *writer, const char *key, bool known, double value)
{
	json_write_double(json_write_key(writer, key), known ? value : NAN,
			  value && fabs(value) < 1 ? 6 : 3);
}

static void put_figures(struct json_writer *writer, const struct report_prog *prog,
			const struct report_group *group, const struct report_row *row)
{
	const struct figures *figures = &row->figures;
	bool known = !row->unavailable, counted = known && !row->estimate;

	json_write_optional(json_write_key(writer, "run_cnt"), prog->has_run_count, group->runs);
	json_write_optional(json_write_key(writer, "value"), known, figures->value);
	json_write_optional(json_write_key(writer, "enabled"), counted, figures->enabled);
	json_write_optional(json_write_key(writer, "running"), counted, figures->running);
	json_write_double(json_write_key(writer, "value_scaled"),
			  known ? figures->value_scaled : NAN, 0);
	put_real(writer, "per_run", known, figures->own);
	put_real(writer, "per_run_low", known, row->own_low);
	put_real(writer, "per_run_error", known, figures->error);
	put_real(writer, "per_run_measured", known, figures->measured);
	put_real(writer, "per_run_overhead", known, figures->overhead);
	if (row->estimate) {
		json_write_u64(json_write_key(writer, "samples"), figures->samples);
		json_write_double(json_write_key(writer, "value_error"),
				  known ? figures->value_error : NAN, 0);
	}
	put_real(writer, "cpu_percent", known, row->cpu_percent);
	if (row->share_is_estimate || row->estimate)
		put_real(writer, "cpu_percent_error", known, row->cpu_percent_error);
	if (row->ratio_label) {
		put_real(writer, "ratio", true, row->own_ratio);
		json_write_string(json_write_key(writer, "ratio_label"), row->ratio_label);
	}
	json_write_optional(json_write_key(writer, "missed"),
			    (known && figures->runs == group->runs && prog->has_run_count) ||
				    row->missed_all,
			    group->runs - figures->counted);
}

static void put_distribution(struct json_writer *writer, const struct report_row *row)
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
		      const struct report_group *group)
{
	static const char *const keys[][2] = {
		[GROUP_CPU] = { "cpu", NULL },
		[GROUP_RETVAL] = { "retval", "retval_name" },
		[GROUP_COMM] = { NULL, "comm" },
		[GROUP_PID] = { "pid", "comm" },
		[GROUP_CGROUP] = { "cgroup_id", "cgroup" },
	};
	const char *value = keys[report->by][0], *label = keys[report->by][1];

	if (value && group->key.kind == KEY_VALUE)
		json_write_i64(json_write_key(writer, value), group->key.value);
	else if (value)
		json_write_null(json_write_key(writer, value));
	if (label)
		json_write_string(json_write_key(writer, label), group->label);
	if (groups_by_task(report->by))
		json_write_bool(json_write_key(writer, "interrupt"),
				group->key.kind == KEY_INTERRUPT);
}

static void put_program(struct json_writer *writer, const struct report *report,
			const struct report_prog *prog)
{
	if (prog->why && prog->method)
		json_write_string(json_write_key(writer, "method_reason"), prog->why);
	json_write_u64(json_write_key(writer, "prog_id"), prog->id);
	json_write_string(json_write_key(writer, "prog_name"), prog->name);
	json_write_string(json_write_key(writer, "owner"), prog->owner);
	json_write_double(json_write_key(writer, "kernel_missed"), prog->kernel_missed, 0);
	put_real(writer, "measuring_cpu_percent", true, report->measuring_cpu_percent);
	if (prog->func)
		json_write_string(json_write_key(writer, "func"), prog->func);
	json_write_double(json_write_key(writer, "seconds"), prog->seconds, 6);
	if (report->has_duty)
		json_write_double(json_write_key(writer, "elapsed"), report->elapsed, 6);
	json_write_bool(json_write_key(writer, "disturbed"), prog->disturbed);
	if (prog->note)
		json_write_string(json_write_key(writer, "note"), prog->note);
}

static void put_rows(struct json_writer *writer, const struct report *report,
		     const struct report_prog *prog, const struct report_group *group,
		     bool periodic)
{
	vec_each(row, &group->rows) {
		json_write_object(writer);
		json_write_string(json_write_key(writer, "metric"), row->name);
		put_figures(writer, prog, group, row);
		if (row->unavailable)
			json_write_string(json_write_key(writer, "unavailable"), row->unavailable);
		if (report->by)
			put_group(writer, report, group);
		if (periodic)
			json_write_double(json_write_key(writer, "timestamp"), report->timestamp,
					  3);
		put_real(writer, "runs_per_sec", true, report_runs_per_second(prog, group));
		json_write_bool(json_write_key(writer, "estimate"), row->estimate);
		json_write_string(json_write_key(writer, "method"), row->source);
		put_program(writer, report, prog);
		if (report->hist)
			put_distribution(writer, row);
		json_write_end(writer);
	}
}

void report_print_json(struct out *out, const struct report *report, bool periodic)
{
	json_write_array(&out->writer);
	vec_each(prog, &report->progs)
		vec_each(group, &prog->groups)
			put_rows(&out->writer, report, prog, group, periodic);
	json_write_end(&out->writer);
}
