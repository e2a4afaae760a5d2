#include "kernel/link.h"

#include <bpf/libbpf.h>

#include "base/cleanup.h"
#include "kernel/prog.h"

static int read_info(int fd, struct bpf_link_info *info)
{
	uint32_t size = sizeof(*info);

	memset(info, 0, size);
	return bpf_obj_get_info_by_fd(fd, info, &size);
}

static int identify(int fd, bool full_name, struct identity *identity)
{
	struct bpf_link_info info;
	int ret = read_info(fd, &info);

	*identity = (struct identity){ .id = info.id };
	return ret;
}

const struct object_kind link_kind = {
	.noun = "link",
	.word = "link",
	.ways = 1 << BY_ID | 1 << BY_PIN,
	.next_id = bpf_link_get_next_id,
	.open_id = bpf_link_get_fd_by_id,
	.identify = identify,
};

int link_read(int fd, struct link *link)
{
	struct bpf_link_info *info = &link->info;
	uint32_t size = offsetof(struct link, name);
	auto_close int prog = -1;
	int ret;

	*link = (struct link){};
	ret = bpf_obj_get_info_by_fd(fd, info, &size);
	prog = info->type == BPF_LINK_TYPE_TRACING ? bpf_prog_get_fd_by_id(info->prog_id) : -1;
	/* A link holds its program, so opening that cannot race with unloading. */
	if (info->type == BPF_LINK_TYPE_TRACING)
		ret = prog < 0 ? prog : prog_read_info(prog, &link->prog);
	if (ret)
		return ret;
	if (info->type == BPF_LINK_TYPE_RAW_TRACEPOINT || info->type == BPF_LINK_TYPE_ITER) {
		/* An iterator's target_name has the same offset in the union as tp_name. */
		info->raw_tracepoint.tp_name = (uintptr_t)link->name;
		info->raw_tracepoint.tp_name_len = sizeof(link->name);
	} else if (info->type == BPF_LINK_TYPE_PERF_EVENT && link->newer.perf.type &&
		   link->newer.perf.type < PERF_LINK_EVENT) {
		link->newer.perf.name = (uintptr_t)link->name;
		link->newer.perf.name_size = sizeof(link->name);
	} else if (info->type == LINK_TYPE_UPROBE_MULTI && link->newer.uprobe_multi.count) {
		link->newer.uprobe_multi.path = (uintptr_t)link->name;
		link->newer.uprobe_multi.path_size = sizeof(link->name);
		link->newer.uprobe_multi.count = 0; /* otherwise the kernel expects arrays */
	} else {
		return 0;
	}
	return bpf_obj_get_info_by_fd(fd, info, &size);
}

uint32_t link_probe_count(const struct link *link)
{
	if (link->info.type == BPF_LINK_TYPE_KPROBE_MULTI)
		return link->newer.kprobe_multi.count;
	return link->info.type == LINK_TYPE_UPROBE_MULTI ? link->newer.uprobe_multi.count :
							   link->newer.tracing_multi.count;
}

int link_read_probes(int fd, const struct link *link, struct link_probes *probes)
{
	size_t count = link_probe_count(link);
	uint64_t *all = xcalloc(3 * count, sizeof(*all));
	struct newer_link_info info;
	uint32_t size = sizeof(info);

	*probes = (struct link_probes){ .count = count,
					.places = all,
					.cookies = all + count,
					.counter_offsets = all + 2 * count,
					.btf_ids = xcalloc(count, sizeof(uint32_t)) };
	memset(&info, 0, sizeof(info));
	if (link->info.type == BPF_LINK_TYPE_KPROBE_MULTI) {
		info.kprobe_multi.count = count;
		info.kprobe_multi.addresses = (uintptr_t)probes->places;
		info.kprobe_multi.cookies = (uintptr_t)probes->cookies;
	} else if (link->info.type == LINK_TYPE_TRACING_MULTI) {
		info.tracing_multi.count = count;
		info.tracing_multi.ids = (uintptr_t)probes->btf_ids;
		info.tracing_multi.addresses = (uintptr_t)probes->places;
		info.tracing_multi.cookies = (uintptr_t)probes->cookies;
	} else {
		info.uprobe_multi.count = count;
		info.uprobe_multi.offsets = (uintptr_t)probes->places;
		info.uprobe_multi.cookies = (uintptr_t)probes->cookies;
		info.uprobe_multi.counter_offsets = (uintptr_t)probes->counter_offsets;
	}
	return count ? bpf_obj_get_info_by_fd(fd, &info, &size) : 0;
}

void link_probes_done(struct link_probes *probes)
{
	free(take_ptr(probes->places));
	free(take_ptr(probes->btf_ids));
}

uint64_t link_missed_runs(const struct link *link)
{
	if (link->info.type == BPF_LINK_TYPE_KPROBE_MULTI)
		return link->newer.kprobe_multi.missed;
	if (link->info.type == BPF_LINK_TYPE_PERF_EVENT &&
	    (link->newer.perf.type == PERF_LINK_KPROBE ||
	     link->newer.perf.type == PERF_LINK_KRETPROBE))
		return link->newer.perf.missed;
	return 0;
}
