#include "attach/attachments.h"

#include "attach/cgroup.h"
#include "attach/net.h"
#include "attach/perf.h"
#include "base/log.h"
#include "base/text.h"
#include "kernel/map.h"
#include "kernel/tail_call.h"

/* Takes ownership of TEXT, which may be NULL. */
static void add(struct attachments *attachments, uint32_t prog_id, char *text)
{
	auto_free char *owned = text;

	if (!prog_id || !text)
		return;
	*vec_add(&attachments->all) = (struct attachment){ .prog_id = prog_id, .text = text };
	strings_add(&attachments->texts, take_ptr(owned));
}

static int by_prog_and_text(const void *a, const void *b)
{
	return by_first_u64(a, b) ?:
				    strverscmp(((const struct attachment *)a)->text,
					       ((const struct attachment *)b)->text);
}

static int add_devices(struct attachments *attachments, struct error *err)
{
	cleanup(net_progs_done) struct net_progs net = {};
	int ret = net_progs_find(&net, 0, err);

	add(attachments, net.flow_dissector, xasprintf("flow_dissector"));
	vec_each(device, &net.devices) {
		for (int mode = 0; mode < N_XDP_MODES; mode++)
			add(attachments, device->xdp[mode],
			    xasprintf("xdp/%s %s", xdp_mode_names[mode], device->name));
		vec_each(each, &device->tc) {
			add(attachments, each->prog.id,
			    xasprintf("%s %s", each->kind, device->name));
			vec_each(action, &each->actions)
				add(attachments, action->id,
				    xasprintf("%s %s", each->kind, device->name));
		}
	}
	return ret;
}

static void add_cgroup(void *attachments, const char *path, int level,
		       const struct cgroup_progs *progs)
{
	vec_each(prog, progs)
		add(attachments, prog->id, xasprintf("%s %s", prog->point->name, path));
}

static void add_perf(void *attachments, const struct perf_prog *prog)
{
	add(attachments, prog->prog_id, xasprintf("%s %s", prog->type_name, prog->name));
}

/* Socket maps can be queried for their programs from Linux 5.17. */
static int add_socket_maps(struct attachments *attachments, struct error *err)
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
				add(attachments, prog_id,
				    xasprintf("%s %s (id %u)", point->name, map.name, id));
		}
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
		log_warning("where programs are attached is left out: that needs CAP_SYS_ADMIN");
		return;
	}
	if (add_devices(attachments, &err))
		log_warning("what is on network devices is left out: %s", err.message);
	ret = cgroups_walk(NULL, false, add_cgroup, attachments, &err);
	if (ret && ret != -ENOENT)
		log_warning("what is on cgroups is left out: %s", err.message);
	if (perf_progs_each(add_perf, attachments, &err) || add_socket_maps(attachments, &err) ||
	    add_links(attachments, &err) || tail_call_targets(&tail_called, &err))
		log_warning("some attachments are left out: %s", err.message);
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
