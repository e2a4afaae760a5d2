/* Finding where objects are pinned. */
#pragma once

#include "kernel/object.h"

struct pins {
	struct pin {
		uint32_t id;
		char *path;
	} *at;
	size_t len, cap;
};

/* Every pin of KIND that we can open, in every bpffs that is mounted. */
void pins_find(struct pins *pins, const struct object_kind *kind);
void pins_done(struct pins *pins);
