/*
 * Finds where each program is attached, and describes each attachment in a few words.
 *
 * The kernel has no single list of attachments, so each kind of hook has its own module: network
 * devices in our namespace (net.h), cgroups (cgroup.h), perf events (perf.h) and links
 * (link_target.h). attachments_find() combines those with socket maps and program arrays. Call it
 * on a zeroed struct. The struct owns the descriptions until attachments_done().
 *
 * The directory also serves the commands that attach and detach: point.h lists the attach points,
 * and device.h attaches to network devices.
 */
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

/* This does not fail. It logs a warning for each kind of hook that it cannot search. */
void attachments_find(struct attachments *attachments);
void attachments_done(struct attachments *attachments);
