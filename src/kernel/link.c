#include "kernel/link.h"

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
	uint32_t size = sizeof(*info);
	auto_close int prog = -1;
	int ret;

	*link = (struct link){};
	ret = read_info(fd, info);
	prog = info->type == BPF_LINK_TYPE_TRACING ? bpf_prog_get_fd_by_id(info->prog_id) : -1;
	if (prog >= 0)
		prog_read_info(prog, &link->prog);
	if (ret)
		return ret;
	if (info->type == BPF_LINK_TYPE_RAW_TRACEPOINT || info->type == BPF_LINK_TYPE_ITER) {
		/* An iterator's name is asked for at the same place. */
		info->raw_tracepoint.tp_name = (uintptr_t)link->name;
		info->raw_tracepoint.tp_name_len = sizeof(link->name);
	} else if (info->type == BPF_LINK_TYPE_PERF_EVENT && link->newer.perf.type &&
		   link->newer.perf.type < PERF_LINK_EVENT) {
		link->newer.perf.name = (uintptr_t)link->name;
		link->newer.perf.name_size = sizeof(link->name);
	} else {
		return 0;
	}
	return bpf_obj_get_info_by_fd(fd, info, &size);
}

/* Finds the next link between two programs, and returns the type of the one that is attached. */
static int next_between_programs(uint32_t *id, struct bpf_link_info *link)
{
	struct error ignored;
	int fd;

	while ((fd = object_next(&link_kind, id, &ignored)) >= 0) {
		struct link whole;
		bool tracing = !link_read(fd, &whole) && whole.prog.id;

		close(fd);
		*link = whole.info;
		/* For a kernel function, the target's id is that of some BTF. */
		if (tracing && whole.prog.attach_btf_obj_id != link->tracing.target_obj_id)
			return (int)whole.prog.type;
	}
	return -ENOENT;
}

static uint32_t host_of(uint32_t prog_id)
{
	auto_close int fd = bpf_prog_get_fd_by_id(prog_id);
	struct bpf_prog_info prog;
	struct bpf_link_info link;
	uint32_t id = 0;

	if (fd < 0 || prog_read_info(fd, &prog) || prog.type != BPF_PROG_TYPE_EXT)
		return 0;
	while (next_between_programs(&id, &link) >= 0)
		if (link.prog_id == prog_id)
			return link.tracing.target_obj_id;
	return 0;
}

void tracers_find(struct tracers *tracers, uint32_t *last_link)
{
	struct bpf_link_info link;
	int type;

	while ((type = next_between_programs(last_link, &link)) >= 0)
		if (type == BPF_PROG_TYPE_TRACING)
			*vec_add(tracers) =
				(struct tracer){ link.prog_id, link.tracing.target_obj_id,
						 host_of(link.tracing.target_obj_id) };
}
