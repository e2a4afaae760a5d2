#include "profile/report.h"

#include <math.h>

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

static void group_done(struct report_group *group)
{
	vec_each(row, &group->rows) {
		free(row->unavailable);
		free(row->figures.buckets);
	}
	vec_done(&group->rows);
}

void report_done(struct report *report)
{
	vec_each(prog, &report->progs) {
		vec_each(group, &prog->groups)
			group_done(group);
		vec_done(&prog->groups);
		free(prog->name);
		free(prog->func);
		free(prog->why);
		free(prog->note);
	}
	vec_done(&report->progs);
}
