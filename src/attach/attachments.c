#include "attach/attachments.h"

#include "attach/cgroup.h"
#include "attach/net.h"
#include "attach/perf.h"
#include "base/log.h"
#include "base/text.h"
#include "kernel/map.h"
#include "kernel/tail_call.h"

/* Takes TEXT over, which may be NULL. */
static void add(struct wheres *wheres, uint32_t prog_id, char *text)
{
	auto_free char *owned = text;

	if (!prog_id || !text)
		return;
	*vec_add(&wheres->all) = (struct where){ prog_id, text };
	strings_add(&wheres->texts, take_ptr(owned));
}

static int by_prog_and_text(const void *a, const void *b)
{
	return by_first_u64(a, b) ?:
		       strverscmp(((const struct where *)a)->text, ((const struct where *)b)->text);
}

static int add_devices(struct wheres *wheres, struct error *err)
{
	cleanup(net_progs_free) struct net_progs net = {};
	int ret = net_progs_find(&net, 0, err);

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
	return ret;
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
static int add_socket_maps(struct wheres *wheres, struct error *err)
{
	struct bpf_map_info map;
	uint32_t id = 0;
	int fd;

	while ((fd = object_next(&map_kind, &id, err)) >= 0) {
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
	return fd == -ENOENT ? 0 : fd;
}

/* The other ways name most links' places better, so those programs are passed over. */
static int add_links(struct wheres *wheres, struct error *err)
{
	size_t n_placed = wheres->all.len, before;
	struct link link;
	uint32_t id = 0;
	int fd;

	vec_sort(&wheres->all, by_first_u64);
	while ((fd = object_next(&link_kind, &id, err)) >= 0) {
		int ret = link_read(fd, &link);

		close(fd);
		if (ret)
			return fail_bpf(err, ret, "cannot read link %u", id);
		before = count_up_to(wheres->all.at, n_placed, sizeof(struct where),
				     link.info.prog_id);
		if (!before || wheres->all.at[before - 1].prog_id != link.info.prog_id)
			add(wheres, link.info.prog_id, link_place(&link, &wheres->kernel));
	}
	return fd == -ENOENT ? 0 : fd;
}

void wheres_find(struct wheres *wheres)
{
	auto_vec struct ids tail_called = {};
	struct error err;
	int ret;

	if (!have_privilege()) {
		log_warning("where programs are attached is left out: that needs CAP_SYS_ADMIN");
		return;
	}
	if (add_devices(wheres, &err))
		log_warning("what is on network devices is left out: %s", err.message);
	ret = cgroups_walk(NULL, false, add_cgroup, wheres, &err);
	if (ret && ret != -ENOENT)
		log_warning("what is on cgroups is left out: %s", err.message);
	if (perf_progs_each(add_perf, wheres, &err) || add_socket_maps(wheres, &err) ||
	    add_links(wheres, &err) || tail_call_targets(&tail_called, &err))
		log_warning("some attachments are left out: %s", err.message);
	vec_each(id, &tail_called)
		add(wheres, *id, xasprintf("tail call"));
	/* A program that one process has put on each CPU is still in one place. */
	vec_sort_unique(&wheres->all, by_prog_and_text);
}

void wheres_free(struct wheres *wheres)
{
	vec_free(&wheres->all);
	strings_free(&wheres->texts);
	split_btf_close(&wheres->kernel.split);
}
