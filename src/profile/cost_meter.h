/*
 * What measuring costs the machine: our own CPU time, the time that the statistics add to the runs
 * of every program, and what probes and samples add. It is an estimate. Times are in ns.
 */
#pragma once

#include "profile/budget.h"
#include "profile/machine_runs.h"
#include "profile/method_set.h"

struct cost_meter {
	bool active;	       /* otherwise the functions below do nothing */
	struct budget *budget; /* every cost is charged to it */
	const struct method_set *methods;
	uint32_t statistics_add; /* to each run; 0 if they are not used */

	struct machine_runs machine;
	uint64_t counted_until;	  /* in the open window, or 0 */
	double methods_cost;	  /* as of then */
	double added;		  /* to other code, in this period */
	uint64_t period_cpu_time; /* ours, at the start of this period */
};

int cost_meter_open_window(struct cost_meter *meter, struct error *err);

/* Counts the cost of the open window up to NOW. With CLOSED, that was its end. */
int cost_meter_count(struct cost_meter *meter, uint64_t now, bool closed, struct error *err);

/* Returns the cost since the last call, or NAN. */
double cost_meter_take(struct cost_meter *meter);
