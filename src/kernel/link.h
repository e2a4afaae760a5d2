/* Links. */
#pragma once

#include <limits.h>
#include <linux/bpf.h>

#include "kernel/object.h"
#include "kernel/type_names.h"

/* In the flags of a link to many probes. */
#define MULTI_PROBE_RETURNS 1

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
			uint32_t flags;
		} netfilter;
		struct {
			uint32_t id, attach_type;
		} map; /* a socket map; a struct_ops has only the id */
		struct {
			uint32_t type, padding;
			uint64_t name;
			uint32_t name_size, offset;
			union {
				struct {
					uint64_t address, missed, kprobe_cookie;
				};
				struct {
					uint64_t cookie;
					uint64_t counter_offset; /* of a uprobe */
				};
			};
		} perf;
		struct {
			uint64_t kind; /* as perf.type */
			uint64_t config;
			uint32_t type;
		} event;
		struct {
			uint64_t addresses;
			uint32_t count, flags;
			uint64_t missed, cookies;
		} kprobe_multi;
		struct {
			uint64_t path, offsets, counter_offsets, cookies;
			uint32_t path_size, count, flags, pid;
		} uprobe_multi;
		struct {
			uint32_t attach_type, count, btf_id;
			uint64_t ids, addresses, cookies;
		} tracing_multi;
		struct {
			uint64_t older[2], cookie;
		} trace; /* raw tracepoint and tracing links */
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

/* The probes of a kprobe_multi, uprobe_multi or tracing_multi link. */
struct link_probes {
	size_t count;
	uint64_t *places; /* addresses in the kernel, or offsets in the file */
	uint64_t *cookies;
	uint64_t *counter_offsets; /* of uprobes */
	uint32_t *btf_ids;	   /* of traced functions */
};

/* It is 0 if the kernel is too old to say. */
uint32_t link_probe_count(const struct link *link);

int link_read_probes(int fd, const struct link *link, struct link_probes *probes);
void link_probes_done(struct link_probes *probes);

/* How often its kprobes did not fire. The kernel tells from Linux 6.7 on. */
uint64_t link_missed_runs(const struct link *link);
