/*
 * The measuring core: what each run of a program costs, with the overhead of measuring subtracted.
 * "prog profile", "prog top", "prog impact", "export" and "prog bench" all measure through it.
 *
 * A profile has targets (target.h), which are the programs that its options select. The chooser
 * (choice.h) gives each target a method (method.h): probes, the kernel's statistics, or samples.
 * Methods count only while a window is open. With a duty of 1 there is one long window, and
 * otherwise the schedule (schedule.h) opens many short ones.
 *
 * A method's raw sums are a tally (tally.h). The same method is first run on an empty program,
 * which gives the overhead, and figures_of() in tally.c subtracts it. A report (report.h) holds the
 * figures of one period, as plain data.
 *
 * The order of calls is profile_new(), profile_start(), then profile_run_until() and profile_read()
 * for each period, and profile_free(). The profile owns everything that it sets up in the kernel.
 */
#pragma once

#include "base/watch.h"
#include "profile/report.h"

struct profile;

/* Finds the programs, chooses their methods, and calibrates those. */
int profile_new(struct profile **result, const struct profile_opts *opts, struct error *err);

/* Opens the first window, and starts the first period. */
int profile_start(struct profile *profile, struct error *err);

/* Measures until DEADLINE, on now_ns()'s clock. Returns 1, or 0 if WAITER says to end first. */
int profile_run_until(struct profile *profile, uint64_t deadline, const struct waiter *waiter,
		      struct error *err);

/* Closes the last window. What was counted can still be read. */
int profile_stop(struct profile *profile, struct error *err);

/* Ends the period, and starts the next one. The caller calls report_done(), after a failure too. */
int profile_read(struct profile *profile, struct report *report, struct error *err);

/* If this machine has none of the counters that were asked for, the reason. Otherwise NULL. */
const char *profile_lacks_counters(const struct profile *profile);

void profile_free(struct profile *profile);

DEFINE_CLEANUP(struct profile *, profile_free)
