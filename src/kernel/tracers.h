/*
 * The fentry, fexit and fmod_ret programs that are attached to other BPF programs. Their cost would
 * be measured together with their target's.
 */
#pragma once

#include "kernel/object.h"

struct tracer {
	uint32_t link_id;
	uint32_t target_id;
	uint32_t host_id; /* if the target is an extension, the program that it extends */
};

/* All zeroes is a list that has not been updated yet. */
struct tracers {
	struct tracer *at;
	size_t len, cap;
	uint32_t last_link; /* the newest link that has been examined */

	/* Optional. Programs for which it returns true are left out. */
	bool (*ignore)(void *context, uint32_t prog_id);
	void *context;
};

/*
 * Adds the tracers that have come since the last update, and drops those that have gone.
 *
 * Before Linux 5.13 a link does not tell its target. There a new tracer is listed for every program
 * that has a trampoline at that moment, which may be too many programs but is never too few.
 */
int tracers_update(struct tracers *tracers, struct error *err);
