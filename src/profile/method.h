/* The interface that every method of measuring has. One instance serves all its targets. */
#pragma once

#include "perf/counters.h"
#include "profile/blind_spots.h"
#include "profile/question.h"
#include "profile/tally.h"

#define TRACER_DISTURBANCE \
	"another tracer or profile was attached, and its cost is in these figures"

struct method;

/* A program under measurement. */
struct target {
	const struct prog *prog;
	struct func func; /* the function to measure; its name is NULL without BTF */
	unsigned int blind_spots;
	bool makes_tail_calls;

	struct method *method; /* NULL if none can measure it */
	void *state;	       /* the method's */
	char *why;	       /* that method, or none */
	char *probe_refusal;   /* if probes were wanted and cannot attach */

	bool uncounted;		 /* the method has no count of its runs */
	bool traced;		 /* another tracer is on it now */
	const char *disturbance; /* why this period's figures are in doubt, or NULL */
	bool observing;		 /* the method has it in the current window */
	uint64_t observed_ns;

	/* As of the last report. */
	struct tally reported;
	uint64_t reported_ns;
};

/* May some of its runs be such as neither probes nor statistics see? */
static inline bool runs_unseen(const struct target *target)
{
	return target->blind_spots & BLIND_UNSEEN_RUNS;
}

/* The question's events, in the order in which they are grouped. */
struct event_plan {
	struct counters counters;
	size_t metric_of[MAX_METRICS]; /* for each counter */
};

struct method_ops {
	const char *name;

	/* Fails if this machine does not allow the method. close() is called all the same. */
	int (*open)(struct method *method, struct error *err);

	/* Fails if the method cannot measure this target. */
	int (*add)(struct method *method, struct target *target, struct error *err);

	/* Before the first window; may be NULL. */
	int (*calibrate)(struct method *method, struct error *err);

	/* Now and then within a long window; may be NULL. */
	int (*recalibrate)(struct method *method, struct error *err);

	/* Opens and closes a window. Between windows the targets run as if we were not there. */
	int (*resume)(struct method *method, struct error *err);
	void (*pause)(struct method *method);

	/* Ten times a second, and before read(); may be NULL. */
	void (*poll)(struct method *method);

	/* All that was counted so far. */
	int (*read)(struct method *method, struct target *target, struct tally *tally,
		    struct error *err);

	/* Is the program with this id one of the method's own tracers? May be NULL. */
	bool (*owns)(const struct method *method, uint32_t prog_id);

	void (*close)(struct method *method);
};

struct method {
	const struct method_ops *ops;
	const struct question *question;
	struct event_plan *events;
	VEC(struct target *) targets;
	void *state;

	/* Set by resume() and pause(), at the instant that counting starts and stops. */
	uint64_t opened_at, closed_at;
};

extern const struct method_ops probe_method, stats_method, sample_method;
