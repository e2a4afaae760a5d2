/* Turns a command's timed rounds into slowdowns and a verdict. It needs no kernel. */
#pragma once

#include "bench/verdict.h"

/* What is attached while the command runs. */
enum condition {
	WITH_NOTHING,
	WITH_FIRST,
	WITH_FIRST_EMPTY, /* empty programs on the first object's hooks */
	WITH_SECOND,
	WITH_SECOND_EMPTY,
	N_CONDITIONS
};

static inline enum condition condition_of(size_t object, bool empty)
{
	return WITH_FIRST + 2 * object + empty;
}

static inline size_t condition_object(enum condition condition)
{
	return condition >= WITH_SECOND;
}

static inline bool condition_is_empty(enum condition condition)
{
	return condition == WITH_FIRST_EMPTY || condition == WITH_SECOND_EMPTY;
}

struct command_rounds {
	struct command_round {
		double cpu_ns[N_CONDITIONS], wall_ns[N_CONDITIONS];
	} *at;
	size_t len, cap;
};

/* All are in ns for one run of the command. */
struct slowdowns {
	struct estimate cpu, wall; /* with nothing attached */
	struct slowdown {
		struct estimate cpu, wall;	 /* what the object adds */
		struct estimate hooks, programs; /* their sum is CPU */
	} objects[2];
	struct change change; /* from the first object to the second, if there are two */
	bool precise;	      /* more rounds would add nothing */
};

void slowdowns_of(struct slowdowns *slowdowns, const struct command_rounds *rounds,
		  size_t n_objects, double resolution);
