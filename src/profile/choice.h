/* Choosing a method for each target, by trying. Only this module knows the methods by name. */
#pragma once

#include "profile/method_set.h"

/* The order is that of method_set.methods. */
enum method_id {
	METHOD_PROBE,
	METHOD_STATS,
	METHOD_SAMPLE,
};

extern const struct method_ops *const real_methods[N_METHODS];

/* The method names that a user can give. "auto" is first, and NULL ends the list. */
extern const char *const method_names[];

/* The name of the method that gave SUMS for this target, or NULL if it has no method. */
const char *source_of(const struct target *target, const struct sums *sums);

/* The method that the options name, or NULL. */
const struct method *named_method(const struct method_set *set);

/*
 * Sets the target's method, and the reason for it. If there is none and the options are lenient,
 * the result is 0, and the reason says why.
 */
int choose_method(struct method_set *set, struct target *target, struct error *err);
