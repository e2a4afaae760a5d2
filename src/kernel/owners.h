/* Which processes hold which objects open, from /proc. */
#pragma once

#include <sys/types.h>

#include "kernel/object.h"

struct owners {
	struct owner {
		uint32_t id;
		pid_t pid;
	} * at;
	size_t len, cap;
};

/* Holding a link counts as holding its program. This process is left out. */
void owners_find(struct owners *owners, const struct object_kind *kind);
