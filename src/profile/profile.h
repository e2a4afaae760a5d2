/* A profile in progress: the targets, each with its method, and the windows in which they count. */
#pragma once

#include "kernel/tracers.h"
#include "profile/method.h"

struct profile {
	const struct question *question;
	struct event_plan events;
	VEC(struct target) targets;
	struct method methods[METHOD_COUNT]; /* with no ops until one is tried */
	bool measuring;
	struct cpus_watch cpus;
	struct tracers tracers;
};

/* Chooses the methods and calibrates them. profile_close() may follow any result. */
int profile_open(struct profile *profile, const struct question *question, struct error *err);

int profile_resume(struct profile *profile, struct error *err);
void profile_pause(struct profile *profile);

/* Call it ten times a second, and before taking what was counted. */
int profile_poll(struct profile *profile, struct error *err);

int profile_recalibrate(struct profile *profile, struct error *err);

/* What TARGET has counted since it was last asked, and for how long it was observed. */
int profile_take(struct profile *profile, struct target *target, struct tally *tally,
		 uint64_t *observed_ns, struct error *err);

/* After a report: what disturbed the last period is forgotten, unless it goes on. */
void profile_next_period(struct profile *profile);

/* The counter for a metric, or NULL for time. */
const struct counter *profile_counter(const struct profile *profile, size_t metric);

void profile_close(struct profile *profile);
