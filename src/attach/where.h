/* Where every program is attached, in a few words each. Devices are those of our namespace. */
#pragma once

#include "kernel/link.h"

struct wheres {
	struct where {
		uint32_t prog_id;
		char *text;
	} * at;
	size_t len, cap;
};

void wheres_find(struct wheres *wheres);
void wheres_free(struct wheres *wheres);

/* What a link is attached to. The caller frees it. */
char *link_target(const struct link *link);
