/* The perf events of a profile, in the order in which they are grouped on the PMU. */
#pragma once

#include "perf/counters.h"
#include "profile/metric.h"

struct event_plan {
	struct counters counters;
	size_t metric_of[MAX_METRICS]; /* for each counter */
};

int event_plan_make(struct event_plan *plan, const struct metrics *metrics, struct error *err);

/* The counter for a metric, or NULL for time. */
const struct counter *event_plan_counter(const struct event_plan *plan, size_t metric);
