#include "profile/report.h"

#include <math.h>

/* A range is wide if it is more than both of these: a share of the cost, and ns or events. */
#define WIDE_SHARE 0.25
#define WIDE_AMOUNT 12

const char *const group_words[] = { "cpu", "retval", "comm", "pid", "cgroup", NULL };

double report_runs_per_second(const struct report_prog *prog, const struct report_group *group)
{
	return prog->has_run_count && prog->seconds > 0 ? (double)group->runs / prog->seconds : NAN;
}

const struct report_row *report_time_row(const struct report_group *group)
{
	vec_each(row, &group->rows)
		if (row->is_time)
			return row;
	return NULL;
}

double report_group_total(const struct report_group *group)
{
	const struct report_row *time = report_time_row(group);

	if (time && !isnan(time->cpu_percent))
		return time->cpu_percent;
	vec_each(row, &group->rows)
		if (!time && !row->unavailable)
			return row->estimate || !group->runs ?
				       row->figures.value_scaled :
				       row->figures.own * (double)group->runs;
	return -1;
}

bool report_range_is_wide(const struct report_row *row)
{
	return !row->unavailable &&
	       row->figures.own - row->own_low > fmax(WIDE_SHARE * row->figures.own, WIDE_AMOUNT);
}

void report_name_owners(struct report *report, const struct ownerships *owners)
{
	vec_each(prog, &report->progs) {
		const char *owner = ownership_of(&owners->progs, prog->id)->owner;

		prog->owner = owner ? must(strdup(owner)) : NULL;
	}
}

static void group_done(struct report_group *group)
{
	vec_each(row, &group->rows) {
		free(row->unavailable);
		free(row->figures.buckets);
	}
	vec_done(&group->rows);
	free(group->label);
}

void report_done(struct report *report)
{
	vec_each(prog, &report->progs) {
		vec_each(group, &prog->groups)
			group_done(group);
		vec_done(&prog->groups);
		free(prog->name);
		free(prog->func);
		free(prog->owner);
		free(prog->why);
		free(prog->note);
	}
	vec_done(&report->progs);
}
