/* A program under measurement. */
#pragma once

#include "kernel/run_stats.h"
#include "profile/blind_spots.h"
#include "profile/tally.h"

#define TRACER_DISTURBANCE \
	"another tracer or profile was attached, and its cost is in these figures"

struct target {
	struct prog prog; /* a profile that follows programs closes its descriptor */
	struct func func; /* the function to measure; its name is NULL without BTF */
	unsigned int blind_spots;
	bool makes_tail_calls;
	bool tried_own_calls;
	int failure; /* a negative errno, if its statistics could not be read */

	/* Set by the chooser. */
	struct method *method; /* NULL if no method can measure it */
	void *state;	       /* the method's */
	char *why;	       /* the reason for that method, or for having none */
	char *refusal;	       /* why it has no method that sees each run, if it needs one */

	bool uncounted;		 /* the method has no count of its runs */
	bool traced;		 /* another tracer is attached to it now */
	const char *disturbance; /* why this period's figures are in doubt, or NULL */

	/*
	 * Times are on now_ns()'s clock. LOADED_AFTER is 0 unless the program was loaded in the
	 * open window, and is then a time before its loading.
	 */
	uint64_t loaded_after;
	uint64_t observed_since;  /* 0 while it is not being observed */
	uint64_t observed_ns;	  /* in this period, before OBSERVED_SINCE */
	struct run_counter stats; /* for the methods that use the statistics */
	uint64_t missed_before;	  /* by the kernel, before this period */
	double kernel_missed;	  /* in this period; NAN if the kernel does not count them */
	struct tally reported;	  /* what had been counted at the start of this period */
};

/* True if the program can run unseen by probes and statistics, for example by a tail call. */
static inline bool runs_unseen(const struct target *target)
{
	return target->blind_spots & BLIND_UNSEEN_RUNS;
}

static inline void target_stop_observing(struct target *target, uint64_t now)
{
	if (target->observed_since)
		target->observed_ns += now - target->observed_since;
	target->observed_since = 0;
}

/*
 * Takes ownership of PROG. FUNC names the function to measure, or is NULL for the main one. The
 * result is -ENOENT if there is no such function.
 */
int target_new(struct target **result, struct prog *prog, const char *func, struct error *err);
void target_free(struct target *target);

/* These open and close a window for the target, and count its runs by the kernel's statistics. */
void target_start_stats(struct target *target);
void target_stop_stats(struct target *target);

/* What the statistics have counted in all the windows so far. The overhead is not filled in. */
struct sums target_read_stats(struct target *target);

/* Finds out, once, whether our own system calls make the program run. */
int target_try_own_calls(struct target *target, struct error *err);
