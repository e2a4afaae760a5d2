/* What the user wants to know, and about which programs. */
#pragma once

#include "kernel/prog.h"
#include "profile/metric.h"

enum method_id {
	METHOD_AUTO,
	METHOD_PROBE,
	METHOD_STATS,
	METHOD_SAMPLE,
	METHOD_COUNT,
};

enum group_by {
	GROUP_NONE,
	GROUP_CPU,
	GROUP_RETVAL,
};

struct question {
	struct progs progs;
	bool everything; /* a program that cannot be measured is then no error */
	struct metrics metrics;
	enum method_id method;
	const char *func;
	bool hist;
	enum group_by by;
	double duty; /* the share of the time to measure for: above 0, and up to 1 */
};

static inline void question_close(struct question *question)
{
	progs_close(&question->progs);
	metrics_done(&question->metrics);
}
