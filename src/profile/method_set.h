/* The methods of one profile, and the calls that go to all of them. It makes no system call. */
#pragma once

#include "profile/method.h"

#define N_METHODS 3

struct method_set {
	const struct profile_opts *opts;
	struct event_plan events;
	struct method methods[N_METHODS];
	bool warned; /* the user was told that callbacks cannot be sampled */
};

/* OPS has N_METHODS elements, in the chooser's order. */
void method_set_init(struct method_set *set, const struct method_ops *const *ops,
		     const struct profile_opts *opts, size_t most_targets);

/* Gives the target to one method, which is opened first if need be. */
int method_set_add(struct method_set *set, size_t index, struct target *target, struct error *err);

/* Takes the target from its method, if it has one. */
void method_set_remove(struct target *target);

/* Closes the methods that were tried, and have no targets. */
void method_set_close_unused(struct method_set *set);

/* True if a method that has targets has one of these FLAGS. */
bool method_set_has(const struct method_set *set, unsigned int flags);

int method_set_calibrate(struct method_set *set, struct error *err);
int method_set_resume(struct method_set *set, struct error *err);
void method_set_pause(struct method_set *set);
void method_set_poll(struct method_set *set);
double method_set_cost(const struct method_set *set);
bool method_set_owns(const struct method_set *set, uint32_t prog_id);

/*
 * Ends the target's period at NOW. TALLY gets the period's counts, and OBSERVED_NS the time for
 * which the target was observed.
 */
int method_set_take(struct method_set *set, struct target *target, uint64_t now,
		    struct tally *tally, uint64_t *observed_ns, struct error *err);

void method_set_done(struct method_set *set);
