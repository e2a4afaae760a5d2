/* What a target's method cannot see, in words for the user. */
#pragma once

#include "profile/method.h"

/*
 * Returns the target's notes as one string, which the caller frees, or NULL if it has none.
 * CLOCK_TICK is the clock's resolution in ns, from clock_tick().
 */
char *notes_on(const struct target *target, const struct profile_opts *opts, uint64_t clock_tick);

/* True if the method leaves out some of the target's runs, or detail that was asked for. */
bool misses_something(const struct target *target, const struct profile_opts *opts);
