/* What a target's method cannot see, in words for the user. */
#pragma once

#include "profile/method.h"

/* NULL if there is nothing to say. The caller frees it. CLOCK_TICK is from clock_tick(). */
char *notes_on(const struct target *target, const struct profile_opts *opts, uint64_t clock_tick);

/* True if the method leaves out some of the target's runs, or detail that was asked for. */
bool misses_something(const struct target *target, const struct profile_opts *opts);
