/* Links. */
#pragma once

#include <limits.h>
#include <linux/bpf.h>

#include "kernel/object.h"

/* These are newer than our headers. */
#define LINK_TYPE_NETFILTER 10
#define LINK_TYPE_TCX 11
#define LINK_TYPE_NETKIT 13

enum perf_link_type {
	PERF_LINK_UNKNOWN, /* before Linux 6.6 */
	PERF_LINK_UPROBE,
	PERF_LINK_URETPROBE,
	PERF_LINK_KPROBE,
	PERF_LINK_KRETPROBE,
	PERF_LINK_TRACEPOINT,
	PERF_LINK_EVENT,
};

/* These parts of struct bpf_link_info are also newer than our headers. */
struct newer_link_info {
	uint64_t common[2];
	union {
		struct {
			uint32_t ifindex, attach_type;
		} device; /* tcx and netkit; XDP has only ifindex */
		struct {
			uint32_t family, hook;
			int32_t priority;
		} netfilter;
		struct {
			uint32_t type, padding;
			uint64_t name;
			uint32_t name_size, offset;
			uint64_t address, missed; /* for a kprobe */
		} perf;
		struct {
			uint64_t addresses;
			uint32_t count, flags;
			uint64_t missed;
		} kprobe_multi;
	};
};

extern const struct object_kind link_kind;

struct link {
	union {
		struct bpf_link_info info;
		struct newer_link_info newer;
	};
	/* The name of the tracepoint, the probed function or file, or the iterator's target. */
	char name[PATH_MAX];
	struct bpf_prog_info prog; /* for a tracing link */
};

int link_read(int fd, struct link *link);

/* How often its kprobes did not fire. The kernel tells from Linux 6.7 on. */
uint64_t link_missed_runs(const struct link *link);
