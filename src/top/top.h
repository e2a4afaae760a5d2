/*
 * "prog top": every program's load, period after period.
 *
 * A profile that follows programs (profile/profile.h) does the measuring. The monitor
 * (prog_monitor.h) turns each of its reports into loads, and keeps their history and the owners.
 * The result is a table (list.h), which is printed, or shown in a full-screen list with a page for
 * each program (details.h).
 */
#pragma once

#include "print/out.h"

struct top_opts {
	uint64_t interval; /* in ns */
	uint64_t periods;
	double duty; /* as in struct profile_opts */
};

/* Runs until the periods have passed, the user quits, or a signal comes. */
int top_run(const struct top_opts *opts, struct out *out, struct error *err);
