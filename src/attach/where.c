#include "attach/where.h"

#include <bpf/libbpf.h>

#include "attach/cgroup.h"
#include "attach/net.h"
#include "attach/perf.h"
#include "base/text.h"
#include "kernel/btf_object.h"
#include "kernel/map.h"
#include "kernel/tail_call.h"

/* Takes TEXT over. A program that one process has put on each CPU is still in one place. */
static void add(struct wheres *wheres, uint32_t prog_id, char *text)
{
	vec_each(where, wheres)
		prog_id = where->prog_id == prog_id && streq(where->text, text) ? 0 : prog_id;
	if (prog_id)
		*vec_add(wheres) = (struct where){ prog_id, text };
	else
		free(text);
}

static bool is_placed(const struct wheres *wheres, uint32_t prog_id)
{
	vec_each(where, wheres)
		if (where->prog_id == prog_id)
			return true;
	return false;
}

static char *tracing_target(const struct link *link)
{
	const struct bpf_link_info *info = &link->info;
	const char *how = libbpf_bpf_attach_type_str(info->tracing.attach_type);
	cleanup(split_btf_close) struct split_btf kernel = {};
	auto_free char *prog = NULL;
	struct error ignored;

	if (link->prog.type == BPF_PROG_TYPE_EXT || !how)
		how = "freplace";
	if (link->prog.attach_btf_obj_id != info->tracing.target_obj_id) {
		prog = prog_name_of(info->tracing.target_obj_id);
		return xasprintf("%s %s (id %u)", how, prog ?: "", info->tracing.target_obj_id);
	}
	if (split_btf_open_id(&kernel, info->tracing.target_obj_id, &ignored))
		return xasprintf("%s", how);
	return xasprintf("%s %s", how, btf_name_of(kernel.btf, info->tracing.target_btf_id));
}

char *link_target(const struct link *link)
{
	const struct bpf_link_info *info = &link->info;

	switch (info->type) {
	case BPF_LINK_TYPE_RAW_TRACEPOINT:
		return xasprintf("raw_tracepoint %s", link->name);
	case BPF_LINK_TYPE_ITER:
		return xasprintf("iter %s", link->name);
	case BPF_LINK_TYPE_TRACING:
		return tracing_target(link);
	case BPF_LINK_TYPE_CGROUP:
		return xasprintf("%s of cgroup %llu",
				 libbpf_bpf_attach_type_str(info->cgroup.attach_type) ?: "hook",
				 info->cgroup.cgroup_id);
	case BPF_LINK_TYPE_NETNS:
		return xasprintf("%s of netns %u",
				 libbpf_bpf_attach_type_str(info->netns.attach_type) ?: "hook",
				 info->netns.netns_ino);
	case BPF_LINK_TYPE_XDP:
	case LINK_TYPE_TCX:
		if (!info->xdp.ifindex)
			return xasprintf("-");
		/* The index may be another namespace's, so it has no name. */
		return xasprintf("%s of ifindex %u", info->type == LINK_TYPE_TCX ? "tcx" : "xdp",
				 info->xdp.ifindex);
	default:
		return libbpf_bpf_link_type_str(info->type) ?
			       xasprintf("%s", libbpf_bpf_link_type_str(info->type)) :
			       xasprintf("link of type %u", info->type);
	}
}

static void add_devices(struct wheres *wheres)
{
	cleanup(net_progs_free) struct net_progs net = {};
	struct error ignored;

	net_progs_find(&net, 0, &ignored);
	add(wheres, net.flow_dissector, xasprintf("flow_dissector"));
	vec_each(device, &net.devices) {
		for (int mode = 0; mode < N_XDP_MODES; mode++)
			add(wheres, device->xdp[mode],
			    xasprintf("xdp/%s %s", xdp_mode_names[mode], device->name));
		vec_each(each, &device->tc) {
			add(wheres, each->prog.id, xasprintf("%s %s", each->kind, device->name));
			vec_each(action, &each->actions)
				add(wheres, action->id,
				    xasprintf("%s %s", each->kind, device->name));
		}
	}
}

static void add_cgroup(void *wheres, const char *path, int level, const struct cgroup_progs *progs)
{
	vec_each(prog, progs)
		add(wheres, prog->id, xasprintf("%s %s", prog->point->name, path));
}

static void add_perf(void *wheres, const struct perf_prog *prog)
{
	add(wheres, prog->prog_id, xasprintf("%s %s", prog->type_name, prog->name));
}

/* The kernel tells from Linux 5.17 on. */
static void add_socket_maps(struct wheres *wheres)
{
	struct bpf_map_info map;
	struct error ignored;
	uint32_t id = 0;
	int fd;

	while ((fd = object_next(&map_kind, &id, &ignored)) >= 0) {
		bool has_sockets = !map_read_info(fd, &map) && (map.type == BPF_MAP_TYPE_SOCKMAP ||
								map.type == BPF_MAP_TYPE_SOCKHASH);

		for (const struct attach_point *point = socket_points; has_sockets && point->name;
		     point++) {
			uint32_t prog_id = 0, count = 1, flags;

			if (point->type != BPF_FLOW_DISSECTOR &&
			    !bpf_prog_query(fd, point->type, 0, &flags, &prog_id, &count))
				add(wheres, prog_id,
				    xasprintf("%s %s (id %u)", point->name, map.name, id));
		}
		close(fd);
	}
}

/* The other ways name most links' places better. */
static void add_links(struct wheres *wheres)
{
	struct error ignored;
	struct link link;
	uint32_t id = 0;
	int fd;

	while ((fd = object_next(&link_kind, &id, &ignored)) >= 0) {
		if (!link_read(fd, &link) && (link.info.type == BPF_LINK_TYPE_TRACING ||
					      !is_placed(wheres, link.info.prog_id)))
			add(wheres, link.info.prog_id, link_target(&link));
		close(fd);
	}
}

void wheres_find(struct wheres *wheres)
{
	auto_vec struct ids tail_called = {};
	struct error ignored;

	add_devices(wheres);
	cgroups_walk(NULL, false, add_cgroup, wheres, &ignored);
	perf_progs_each(add_perf, wheres, &ignored);
	add_socket_maps(wheres);
	add_links(wheres);
	tail_call_targets(&tail_called);
	vec_each(id, &tail_called)
		add(wheres, *id, xasprintf("tail call"));
}

void wheres_free(struct wheres *wheres)
{
	vec_each(where, wheres)
		free(where->text);
	vec_free(wheres);
}
