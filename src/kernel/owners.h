/* Which processes hold which objects open, from /proc. */
#pragma once

#include <sys/types.h>

#include "kernel/object.h"

struct owners {
	struct owner {
		uint64_t id;
		pid_t pid;
		char name[16];
	} * at; /* by id, then by pid */
	size_t len, cap;
};

/* Holding a link counts as holding its program. This process is left out. */
void owners_find(struct owners *owners, const struct object_kind *kind);

/* Those of one object, as a part of OWNERS. */
struct owners owners_of(const struct owners *owners, uint32_t id);
