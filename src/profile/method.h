/*
 * The interface that every measuring method has. One instance serves all the targets that the
 * chooser gives it. The calls come in this order: open(), add() for each target, calibrate(), then
 * resume() and pause() for each window, and close(). read() may come at any time after add().
 */
#pragma once

#include "profile/event_plan.h"
#include "profile/opts.h"
#include "profile/target.h"

struct method {
	const struct method_ops *ops;
	const struct profile_opts *opts;
	struct event_plan *events;
	size_t most_targets; /* the most targets that it may get, for the memory check */
	VEC(struct target *) targets;
	void *state;

	bool is_open;
	int open_result; /* a method that fails to open fails in the same way for every target */
	struct error open_error;
};

struct method_ops {
	const char *name;
	unsigned int flags; /* of enum method_flag */

	/* Fails if this machine does not allow the method. close() is called even then. */
	int (*open)(struct method *method, struct error *err);

	/* Fails if the method cannot measure this target. */
	int (*add)(struct method *method, struct target *target, struct error *err);

	/* Frees the target's state. Optional. */
	void (*remove)(struct method *method, struct target *target);

	/* Optional. The overhead of the kernel's statistics is measured by the profile itself. */
	int (*calibrate)(struct method *method, struct error *err);

	/* Starts observing the targets that are not being observed yet. */
	int (*resume)(struct method *method, struct error *err);

	/* Stops observing. The targets then run as if bpfgauge were not there. */
	void (*pause)(struct method *method);

	/* Called regularly, and before read(). Optional. */
	void (*poll)(struct method *method);

	/* Fills TALLY with all that has been counted so far. */
	int (*read)(struct method *method, struct target *target, struct tally *tally,
		    struct error *err);

	/* The CPU time, in ns, that it has added to the machine so far. An estimate. Optional. */
	double (*cost)(const struct method *method);

	/* True if the program with this id is one of the method's own tracers. Optional. */
	bool (*owns)(const struct method *method, uint32_t prog_id);

	/* Optional. */
	void (*close)(struct method *method);
};

/* True if the target has a method with one of these FLAGS. */
static inline bool target_method_has(const struct target *target, unsigned int flags)
{
	return target->method && (target->method->ops->flags & flags);
}
