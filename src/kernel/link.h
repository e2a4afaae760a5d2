/* Links. */
#pragma once

#include "kernel/object.h"

extern const struct object_kind link_kind;

struct tracers {
	struct tracer {
		uint32_t prog_id;
		uint32_t target_id;
		uint32_t host_id; /* if the target is an extension, the program that it extends */
	} * at;
	size_t len, cap;
};

/*
 * The fentry, fexit and fmod_ret programs that are attached to another program, by links newer than
 * *LAST_LINK, which advances.
 */
void tracers_find(struct tracers *tracers, uint32_t *last_link);
