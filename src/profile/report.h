/*
 * A profile's result for one period. It is plain data, and needs no profile to be read or printed.
 * A report has programs, a program has groups of runs, and a group has a row for each metric.
 */
#pragma once

#include "attach/ownership.h"
#include "profile/opts.h"
#include "profile/tally.h"

struct report_row {
	const char *name; /* of the metric; it lasts as long as the options' metrics do */
	size_t metric;	  /* its index there */
	bool is_time;
	const char *source; /* the name of the method that gave the figures, or NULL */
	char *unavailable;  /* why it has no figures, or NULL */
	bool supported;	    /* if unavailable: it could have been counted */
	bool missed_all;    /* the event was enabled, but never counted through a whole run */
	bool estimate;
	struct figures figures;
	double own_low; /* the least that a run can cost if the measuring code was cold; or NAN */

	/* For time: the program's own share of one CPU. NAN if it is unknown. */
	double cpu_percent, cpu_percent_error;
	bool share_is_estimate;

	/*
	 * The ratio of the raw totals, and that of the program's own costs. NAN if there is none.
	 */
	const char *ratio_label;
	double raw_ratio, own_ratio;
};

/* All of a program's runs; or with "by", those that have one key. */
struct report_group {
	struct run_key key; /* its value is the CPU for "by cpu" */
	char *label; /* the name of a return value, a task's name, or a cgroup's path; or NULL */
	uint64_t runs;
	VEC(struct report_row) rows;
};

struct report_prog {
	uint32_t id, type;
	char *name;
	char *func; /* the function that was asked for, or NULL */

	const char *method; /* NULL if it was not measured */
	bool sampled;	    /* the method gives estimates from samples */
	char *why;	    /* the reason for that method, or for none; NULL if the user named it */
	char *note;	    /* what the user should know about the figures, or NULL */
	char *owner;	    /* NULL until report_name_owners(), and if it is unknown */
	uint32_t verified_insns; /* 0 if the kernel does not tell */
	bool makes_tail_calls;
	double kernel_missed; /* runs that the kernel skipped; NAN if it does not count them */
	unsigned int blind_spots;
	bool disturbed, has_run_count;
	double seconds; /* for which it was observed */
	VEC(struct report_group) groups;
};

struct report {
	VEC(struct report_prog) progs;
	enum group_by by;
	bool hist, has_duty, has_budget;
	double measuring_cpu_percent; /* what measuring cost, as an estimate; or NAN */
	bool incomplete;	      /* something that was asked for was not measured */
	uint64_t clock_tick;	      /* with hist: from clock_tick() */
	double elapsed;		      /* in seconds, the pauses between windows included */
	double timestamp;	      /* Unix time at the end */
};

/* NAN if it is unknown. */
double report_runs_per_second(const struct report_prog *prog, const struct report_group *group);

/* The group's row for time, or NULL. */
const struct report_row *report_time_row(const struct report_group *group);

/* For sorting: the total of the group's time, or else of its first metric that was measured. */
double report_group_total(const struct report_group *group);

/* True if the cost of a run is so uncertain that it is shown as a range. */
bool report_range_is_wide(const struct report_row *row);

void report_name_owners(struct report *report, const struct ownerships *owners);

void report_done(struct report *report);
