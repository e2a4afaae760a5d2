/* What to measure, and on which programs. */
#pragma once

#include "kernel/object.h"
#include "profile/metric.h"

enum group_by {
	GROUP_NONE,
	GROUP_CPU,
	GROUP_RETVAL,
	GROUP_COMM,
	GROUP_PID,
	GROUP_CGROUP,
};

/* The words after "by", from GROUP_CPU on, with NULL last. */
extern const char *const group_words[];

static inline bool groups_by_task(enum group_by by)
{
	return by >= GROUP_COMM;
}

/* What a method can do, and what it needs. */
enum method_flag {
	METHOD_SEES_EACH_RUN = 1 << 0,	 /* so it gives histograms, groups and single functions */
	METHOD_READS_COUNTERS = 1 << 1,	 /* it counts perf events exactly, around each run */
	METHOD_ESTIMATES = 1 << 2,	 /* from samples, which also see tail calls and callbacks */
	METHOD_USES_STATISTICS = 1 << 3, /* the kernel's statistics must be on in its windows */
	METHOD_USES_PERF_EVENTS = 1 << 4, /* so it misses a CPU that goes offline or comes online */
	METHOD_SEES_TASKS = 1 << 5,	  /* it can tell which task caused a run */
};

/* The selectors and the metrics must outlive the profile. */
struct profile_opts {
	const struct selector *selectors;
	size_t n_selectors;
	bool all;     /* also every other program that is loaded */
	bool lenient; /* a program that is missing or cannot be measured is not an error */

	/*
	 * For a monitor that runs all day. The profile covers every program, including those that
	 * are loaded later, and holds none of them open. It uses only the lightest methods, and
	 * calibrates only for the types of program that run.
	 */
	bool follow;

	const struct metrics *metrics;
	const char *method;    /* one of method_names; NULL for the best one for each program */
	unsigned int required; /* with no METHOD: the method_flags that the method must have */
	const char *func;      /* measure this function, instead of the whole program */
	bool hist;
	enum group_by by;
	double duty;	   /* the share of the time to measure for, up to 1; 0 means 1 */
	double budget;	   /* instead of DUTY: the share of one CPU that measuring may cost, or 0 */
	bool thorough;	   /* also find the cold overhead (cold.h), and what measuring costs */
	uint64_t interval; /* in ns: how often the profile will be read, or 0 */
};
