#include "attach/net.h"

#include <bpf/libbpf.h>
#include <fcntl.h>
#include <sys/syscall.h>

#include "attach/point.h"
#include "base/text.h"

/* The kernel's limit. */
#define MAX_TCX 64

const char *const xdp_mode_names[N_XDP_MODES] = { "generic", "driver", "offload" };

DEFINE_CLEANUP(struct if_nameindex *, if_freenameindex)

/* A kernel before 6.6 refuses the question, and has none. */
static void find_tcx(struct net_device *device, uint32_t type)
{
	uint32_t prog_ids[MAX_TCX], link_ids[MAX_TCX] = {};
	/* BPF_PROG_QUERY's argument, which has grown since our headers. */
	struct {
		uint32_t device, type, flags, attach_flags;
		uint64_t prog_ids;
		uint32_t count, padding;
		uint64_t prog_flags, link_ids, link_flags, revision;
	} query = { device->index, type, .prog_ids = (uintptr_t)prog_ids, .count = MAX_TCX,
		    .link_ids = (uintptr_t)link_ids };

	if (syscall(SYS_bpf, BPF_PROG_QUERY, &query, sizeof(query)))
		return;
	for (uint32_t i = 0; i < query.count; i++) {
		struct tc_prog *each = vec_add(&device->tc);

		*each = (struct tc_prog){
			"", { prog_ids[i], prog_name_of(prog_ids[i]) }, true, link_ids[i]
		};
		TEXT_APPEND(each->kind, "tcx/%s",
			    type == ATTACH_TCX_INGRESS ? "ingress" : "egress");
	}
}

static int find_on_device(struct net_progs *net, const struct if_nameindex *each, struct error *err)
{
	LIBBPF_OPTS(bpf_xdp_query_opts, xdp);
	struct net_device *device = vec_add(&net->devices);
	int ret = bpf_xdp_query((int)each->if_index, 0, &xdp);

	*device = (struct net_device){ each->if_index,
				       "",
				       { xdp.skb_prog_id, xdp.drv_prog_id, xdp.hw_prog_id } };
	TEXT_APPEND(device->name, "%s", each->if_name);
	if (ret)
		return fail_sys(err, ret, "cannot ask about %s", device->name);
	find_tcx(device, ATTACH_TCX_INGRESS);
	find_tcx(device, ATTACH_TCX_EGRESS);
	ret = tc_filters_find(device, err);
	net->tc_unknown = ret == -EOPNOTSUPP;
	return net->tc_unknown ? 0 : ret;
}

int net_progs_find(struct net_progs *net, unsigned int index, struct error *err)
{
	cleanup(if_freenameindexp) struct if_nameindex *devices = if_nameindex();
	auto_close int namespace = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
	uint32_t count = 1, flags;
	int ret;

	if (!devices)
		return fail_sys(err, -errno, "cannot list the network devices");
	ret = bpf_prog_query(namespace, BPF_FLOW_DISSECTOR, 0, &flags, &net->flow_dissector,
			     &count);
	if (ret && ret != -EINVAL)
		return fail_bpf(err, ret, "cannot ask what is attached");
	ret = 0;
	for (const struct if_nameindex *each = devices; !ret && each->if_name; each++)
		if (!index || each->if_index == index)
			ret = find_on_device(net, each, err);
	return ret;
}

void net_progs_free(struct net_progs *net)
{
	vec_each(device, &net->devices) {
		vec_each(each, &device->tc) {
			vec_each(action, &each->actions)
				free(action->name);
			vec_free(&each->actions);
			free(each->prog.name);
		}
		vec_free(&device->tc);
	}
	vec_free(&net->devices);
}
