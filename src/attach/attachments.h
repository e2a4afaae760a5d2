/* Where every program is attached, in a few words each. Devices are those of our namespace. */
#pragma once

#include "attach/link_target.h"
#include "base/search.h"
#include "base/split.h"

struct attachment {
	uint64_t prog_id;
	const char *text;
};

struct attachments {
	VEC(struct attachment) all; /* by program */
	struct strings texts;
	struct kept_btf kernel;
};

/* It warns of the kinds of hook that could not be searched. */
void attachments_find(struct attachments *attachments);
void attachments_done(struct attachments *attachments);
