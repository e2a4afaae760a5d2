/* A profile's result for one period, as plain data. */
#pragma once

#include "profile/profile.h"

struct row {
	const struct metric *metric;
	const char *unavailable; /* why it has no figures, or NULL */
	bool supported;		 /* it could be counted, and was not */
	bool missed_all;	 /* it was counting, but not through any whole run */
	bool estimate;
	struct figures figures;

	/* For an estimate of time; otherwise NAN. */
	double cpu_percent, cpu_percent_error;

	/* Of the raw totals, and of the program's own costs; NAN where there is none. */
	const char *ratio_label;
	double raw_ratio, own_ratio;
};

/* One program's runs; with "by", those on one CPU or with one return value. */
struct section {
	const struct target *target;
	bool grouped; /* false also for the runs that fit no group */
	int64_t group;
	uint64_t runs;
	double seconds; /* observed */
	VEC(struct row) rows;
};

struct report {
	const struct question *question;
	VEC(struct section) sections;
	uint64_t clock_tick; /* with hist: from clock_tick() */
	double elapsed;
	double timestamp; /* Unix time at the end */
};

/* Reports on what was counted since the last report. */
int report_take(struct report *report, struct profile *profile, uint64_t elapsed_ns,
		struct error *err);
void report_done(struct report *report);

static inline bool by_samples(const struct target *target)
{
	return target->method && target->method->ops == &sample_method;
}

/* What the user should know about a target's figures, or NULL. The caller frees it. */
char *report_note(const struct report *report, const struct target *target);

/* Was all that the question asks measured? */
bool report_complete(const struct report *report);
