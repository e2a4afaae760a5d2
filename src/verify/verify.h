/*
 * "prog verify": the verifier's work on each program of an object.
 *
 * libbpf loads the object, and each program is intercepted on its way to the kernel, and loaded
 * with a log of our own. A program that is rejected does not stop the others. visits.h counts the
 * visits to each instruction, stack.h adds up the stack, and the results become costs
 * (costs/costs.h), which output.h prints.
 *
 * Set the first fields of a zeroed struct verify, call verify_run(), and at the end verify_close().
 */
#pragma once

#include "costs/costs.h"
#include "object/setup.h"

/* The limit of Linux since 5.2. It also serves as the measure on a kernel that reports none. */
#define USUAL_INSN_LIMIT 1000000

/* A number is NAN if the kernel did not give it. */
struct verify_result {
	struct linked_code code; /* has only a name if libbpf could not prepare the program */
	bool accepted;
	double insns, states, stack_depth, bytes_jited;
	uint64_t limit; /* as the kernel reports it */

	/* If it was not accepted. */
	char *reason, *advice;		/* ADVICE may be NULL */
	const struct linked_line *line; /* may be NULL */
};

struct verify {
	struct object_spec specs[2];
	const struct object_setup *setup;
	bool counts_visits;
	struct costs costs; /* set its count */

	/* A result has the same index as its struct program_cost. */
	VEC(struct verify_result *) results[2];
};

int verify_run(struct verify *verify, struct error *err);

double verify_limit_percent(const struct verify_result *result);

void verify_close(struct verify *verify);
