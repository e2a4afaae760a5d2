/* The programs that a profile measures: finding them, and watching what happens to them. */
#pragma once

#include "kernel/tracers.h"
#include "profile/opts.h"
#include "profile/target.h"

struct targets {
	struct target **at; /* sorted by id, if the profile follows programs */
	size_t len, cap;
};

/* Finds the programs that OPTS selects. */
int targets_find(struct targets *targets, const struct profile_opts *opts, struct error *err);

struct target_listener {
	int (*added)(void *context, struct target *target, struct error *err);
	void (*removed)(struct target *target);
	void *context;
};

/* Makes the targets match the programs that are loaded now. It holds none of them open. */
int targets_follow(struct targets *targets, const struct target_listener *listener,
		   struct error *err);

/* Updates BLIND_TAIL_CALLED. It reads every program array, so it is slow. */
int targets_find_tail_calls(struct targets *targets, struct error *err);

/* Marks the targets that have another tracer attached. */
int targets_find_tracers(struct targets *targets, struct tracers *tracers, struct error *err);

void targets_done(struct targets *targets);
