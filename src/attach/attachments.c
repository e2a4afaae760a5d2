#include "attach/attachments.h"

#include "attach/cgroup.h"
#include "attach/namespaces.h"
#include "attach/net.h"
#include "attach/perf.h"
#include "base/text.h"
#include "kernel/map.h"
#include "kernel/struct_ops.h"
#include "kernel/tail_call.h"

/* Takes TEXT over, which may be NULL. Returns the new attachment, or NULL if there is none. */
static struct attachment *add(struct attachments *attachments, uint32_t prog_id, char *text)
{
	struct attachment *added;

	if (!prog_id || !text) {
		free(text);
		return NULL;
	}
	strings_add(&attachments->texts, text);
	added = vec_add(&attachments->all);
	*added = (struct attachment){ .prog_id = prog_id, .text = text };
	return added;
}

static void add_at(struct attachments *attachments, uint32_t prog_id, const char *kind,
		   const char *site)
{
	struct attachment *added = add(attachments, prog_id, xasprintf("%s %s", kind, site));

	if (added)
		added->site = added->text + strlen(kind) + 1;
}

static void add_gap(struct attachments *attachments, const char *what, const char *why)
{
	TEXT_APPEND(attachments->gaps, "%s%s: %s", *attachments->gaps ? "; " : "", what, why);
}

static int by_prog_and_text(const void *a, const void *b)
{
	return by_first_u64(a, b) ?:
				    strverscmp(((const struct attachment *)a)->text,
					       ((const struct attachment *)b)->text);
}

static int add_devices(void *attachments, const char *namespace, struct error *err)
{
	cleanup(net_progs_done) struct net_progs net = {};
	const char *in = namespace ? " in " : "";
	int ret = net_progs_find(&net, 0, err);

	add(attachments, net.flow_dissector, xasprintf("flow_dissector%s%s", in, namespace ?: ""));
	vec_each(device, &net.devices) {
		auto_free char *site = xasprintf("%s%s%s", device->name, in, namespace ?: "");

		for (int mode = 0; mode < N_XDP_MODES; mode++) {
			auto_free char *kind = xasprintf("xdp/%s", xdp_mode_names[mode]);

			add_at(attachments, device->xdp[mode], kind, site);
		}
		vec_each(each, &device->tc) {
			add_at(attachments, each->prog.id, each->kind, site);
			vec_each(action, &each->actions)
				add_at(attachments, action->id, each->kind, site);
		}
	}
	return ret;
}

static void add_cgroup(void *attachments, const char *path, int level,
		       const struct cgroup_progs *progs)
{
	vec_each(prog, progs)
		add_at(attachments, prog->id, prog->point->name, path);
}

static void add_perf(void *attachments, const struct perf_prog *prog)
{
	struct attachment *added =
		add(attachments, prog->prog_id, xasprintf("%s %s", prog->type_name, prog->name));

	if (added)
		added->pid = prog->pid;
}

/* Socket maps can be queried for their programs from Linux 5.17. */
static void add_socket_map(struct attachments *attachments, int fd, const struct bpf_map_info *map)
{
	for (const struct attach_point *point = socket_points; point->name; point++) {
		uint32_t prog_id = 0, count = 1, flags;

		if (point->type != BPF_FLOW_DISSECTOR &&
		    !bpf_prog_query(fd, point->type, 0, &flags, &prog_id, &count))
			add(attachments, prog_id,
			    xasprintf("%s %s (id %u)", point->name, map->name, map->id));
	}
}

static void add_struct_ops(struct attachments *attachments, int fd, const struct bpf_map_info *map)
{
	auto_btf struct btf *kernel = btf__load_vmlinux_btf();
	auto_vec struct ids ids = {};
	struct error err;

	if (!kernel)
		add_gap(attachments, "struct_ops are left out", "cannot read the kernel's BTF");
	else if (struct_ops_prog_ids(fd, map, kernel, &ids, &err))
		add_gap(attachments, "a struct_ops is left out", err.message);
	vec_each(id, &ids)
		add_at(attachments, *id, "struct_ops", map->name);
}

static int add_maps(struct attachments *attachments, struct error *err)
{
	struct bpf_map_info map;
	uint32_t id = 0;
	int fd;

	while ((fd = object_next(&map_kind, &id, err)) >= 0) {
		int ret = map_read_info(fd, &map);

		if (!ret && (map.type == BPF_MAP_TYPE_SOCKMAP || map.type == BPF_MAP_TYPE_SOCKHASH))
			add_socket_map(attachments, fd, &map);
		if (!ret && map.type == BPF_MAP_TYPE_STRUCT_OPS)
			add_struct_ops(attachments, fd, &map);
		close(fd);
	}
	return fd == -ENOENT ? 0 : fd;
}

/*
 * Skips programs that already have an attachment, since the other searches describe most hooks
 * better than a link does.
 */
static int add_links(struct attachments *attachments, struct error *err)
{
	size_t n_found = attachments->all.len, before;
	struct link link;
	uint32_t id = 0;
	int fd;

	vec_sort(&attachments->all, by_first_u64);
	while ((fd = object_next(&link_kind, &id, err)) >= 0) {
		int ret = link_read(fd, &link);

		close(fd);
		if (ret)
			return fail_bpf(err, ret, "cannot read link %u", id);
		before = count_up_to(attachments->all.at, n_found, sizeof(struct attachment),
				     link.info.prog_id);
		if (!before || attachments->all.at[before - 1].prog_id != link.info.prog_id)
			add(attachments, link.info.prog_id,
			    link_target(&link, &attachments->kernel));
	}
	return fd == -ENOENT ? 0 : fd;
}

void attachments_find(struct attachments *attachments)
{
	auto_vec struct ids tail_called = {};
	struct error err;
	int ret;

	if (!have_privilege()) {
		add_gap(attachments, "where programs are attached is left out",
			"that needs CAP_SYS_ADMIN");
		return;
	}
	if (net_namespaces_each(add_devices, attachments, &err))
		add_gap(attachments, "what is on network devices is left out", err.message);
	ret = cgroups_walk(NULL, false, add_cgroup, attachments, &err);
	if (ret && ret != -ENOENT)
		add_gap(attachments, "what is on cgroups is left out", err.message);
	if (perf_progs_each(add_perf, attachments, &err) || add_maps(attachments, &err) ||
	    add_links(attachments, &err) || tail_call_targets(&tail_called, &err))
		add_gap(attachments, "some attachments are left out", err.message);
	vec_each(id, &tail_called)
		add(attachments, *id, xasprintf("tail call"));
	/* A program that is attached to the same event on each CPU is listed only once. */
	vec_sort_unique(&attachments->all, by_prog_and_text);
}

void attachments_done(struct attachments *attachments)
{
	vec_done(&attachments->all);
	strings_done(&attachments->texts);
	split_btf_close(&attachments->kernel.split);
}
