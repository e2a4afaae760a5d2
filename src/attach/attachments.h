/*
 * Finds where each program is attached, and describes each attachment in a few words.
 *
 * The kernel has no single list of attachments, so each kind of hook has its own module: network
 * devices in every namespace (net.h), cgroups (cgroup.h), perf events (perf.h) and links
 * (link_target.h). attachments_find() combines those with socket maps, struct_ops and program
 * arrays. Call it on a zeroed struct. The struct owns the descriptions until attachments_done().
 *
 * ownership.h builds on that, to say whose each program is.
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
	const char *text; /* the kind of hook, a space, and its target: "tracepoint sched_switch" */
	const char *site; /* the device, cgroup or struct_ops, as the end of TEXT; or NULL */
	pid_t pid;	  /* the process that holds its perf event, or 0 */
};

struct attachments {
	VEC(struct attachment) all; /* by program */
	struct strings texts;
	struct kept_btf kernel;
	char gaps[1024]; /* what could not be searched, and why; or empty */
};

void attachments_find(struct attachments *attachments);
void attachments_done(struct attachments *attachments);
