/*
 * "prog top": every program's load, period after period.
 *
 * A profile that follows programs (profile/profile.h) does the measuring. The monitor
 * (prog_monitor.h) turns each of its reports into loads, and keeps their history and the owners.
 * The result is a table (list.h), which is printed, or shown in a full-screen list with a page for
 * each program (details.h).
 */
#pragma once

#include "top/list.h"

struct top_opts {
	uint64_t interval; /* in ns */
	uint64_t periods;
	enum top_by by;
	/* These are as in struct profile_opts. The full-screen view has a default budget. */
	double duty, budget;
};

/* Runs until the periods have passed, the user quits, or a signal comes. */
int top_run(const struct top_opts *opts, struct out *out, struct error *err);
