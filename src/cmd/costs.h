/* The arguments and the last steps that "prog count" and "prog verify" share. */
#pragma once

#include "cmd/setup.h"
#include "costs/output.h"

struct cost_args {
	struct object_spec objects[2];
	int by, format; /* as param_choice sets them */
	struct percentage gate;
};

extern const struct param_type param_object; /* struct object_spec */

/* In the order of enum cost_by. */
extern const char *const cost_rankings[];

/* For a struct args that has a struct cost_args called "costs". */
#define OBJECT_PARAMS                                          \
	PARAM(NULL, param_object, costs.objects[0], REQUIRED,  \
	      "a compiled object, or one of its programs"),    \
		PARAM("vs", param_object, costs.objects[1], 0, \
		      "a newer object, to compare with the first")

static inline size_t cost_args_count(const struct cost_args *args)
{
	return args->objects[1].path ? 2 : 1;
}

/* FORMAT is the word that was given, or NULL. */
int cost_args_check(const struct cost_args *args, const char *format, const struct context *ctx);

/* Returns the exit status: 0, or 3 if a program grew by more than the gate allows. */
int costs_apply_gate(const struct costs *costs, const struct cost_args *args, const char *unit,
		     struct error *err);
