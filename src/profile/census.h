/*
 * Every program's load, period after period, from the kernel's statistics. It holds no program
 * open, so they come and go as they would without it.
 */
#pragma once

#include <sys/types.h>

#include "kernel/run_stats.h"
#include "kernel/tracers.h"
#include "profile/blind_spots.h"
#include "profile/callback_sampler.h"
#include "profile/stats_calibration.h"

#define CENSUS_HISTORY 160

/* What is unknown is NAN. */
struct load {
	double runs_per_sec, ns_per_run, cpu_percent;
};

struct resident {
	uint32_t id, type;
	char *name;
	pid_t owner; /* a process that holds it or its link open, or 0 */
	char owner_name[16];
	unsigned int blind_spots;
	bool tried_own_calls;
	bool offloaded;
	bool disturbed;

	struct load load; /* in the last period */
	bool estimate;	  /* its share of a CPU includes callbacks, from samples */
	uint64_t runs, time_ns, observed_ns; /* in the same */
	struct load *history;		     /* a ring of CENSUS_HISTORY */
	size_t periods;

	struct run_stats seen;
	uint64_t seen_at;
};

struct census {
	struct stats_calibration calibration;
	int stats;
	bool finds_owners, warned;
	struct tracers tracers;
	struct callback_sampler callbacks;
	VEC(struct resident) residents; /* by id */
	uint64_t opened_at, surveyed, next_survey, next_calibration;
	double timestamp;
};

#define CENSUS_INIT \
	{ .calibration = STATS_CALIBRATION_INIT, .stats = -1, .callbacks = CALLBACK_SAMPLER_INIT }

/* Starts a window. */
int census_resume(struct census *census, struct error *err);

/*
 * Waits for the end of the period's window. With a DUTY below 1, that is at a random place in the
 * period. Returns 1, or 0 if WAIT has said to end.
 */
int census_window(struct census *census, uint64_t start, uint64_t interval, double duty,
		  bool (*wait)(void *context, uint64_t deadline), void *context, struct error *err);

/* Ends a period with the window's loads. The next window starts at that instant. */
int census_take(struct census *census, struct error *err);

/* Switches the statistics off. */
void census_pause(struct census *census);

void census_close(struct census *census);
