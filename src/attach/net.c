#include "attach/net.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "attach/point.h"
#include "attach/tc_filters.h"
#include "base/search.h"
#include "base/text.h"

const char *const xdp_mode_names[N_XDP_MODES] = { "generic", "driver", "offload" };

/* The kernel's limit. */
#define MAX_TCX 64

/*
 * A dump can miss a device while others are added or removed. An interrupted dump is repeated, up
 * to this many times in all, and the results are merged.
 */
#define MOST_LISTS 5

/* A kernel before 6.6 has no tcx, and gives EINVAL. ENODEV means that the device was removed. */
static int find_tcx(struct net_device *device, uint32_t type, const char *kind)
{
	uint32_t prog_ids[MAX_TCX], link_ids[MAX_TCX] = {};
	/* BPF_PROG_QUERY's argument, which has grown since our headers. */
	struct {
		uint32_t device, type, flags, attach_flags;
		uint64_t prog_ids;
		uint32_t count, padding;
		uint64_t prog_flags, link_ids, link_flags, revision;
	} query = { .device = (uint32_t)device->index,
		    .type = type,
		    .prog_ids = (uintptr_t)prog_ids,
		    .count = MAX_TCX,
		    .link_ids = (uintptr_t)link_ids };

	if (syscall(SYS_bpf, BPF_PROG_QUERY, &query, sizeof(query)))
		return errno == EINVAL || errno == ENODEV ? 0 : -errno;
	for (uint32_t i = 0; i < query.count; i++) {
		struct tc_prog *each = vec_add(&device->tc);

		*each = (struct tc_prog){ .kind = "",
					  .prog = { .id = prog_ids[i],
						    .name = prog_name_of(prog_ids[i]) },
					  .is_tcx = true,
					  .link_id = link_ids[i] };
		TEXT_APPEND(each->kind, "%s", kind);
	}
	return 0;
}

struct search {
	struct net_progs *net;
	unsigned int index;
};

static void on_device(const struct nlmsghdr *message, void *context)
{
	static const uint16_t id_attrs[N_XDP_MODES] = { IFLA_XDP_SKB_PROG_ID, IFLA_XDP_DRV_PROG_ID,
							IFLA_XDP_HW_PROG_ID };
	const struct ifinfomsg *head = NLMSG_DATA(message);
	const struct rtattr *xdp = attr_of(message, sizeof(*head), IFLA_XDP);
	const struct search *search = context;
	struct net_device *device;

	if (search->index && search->index != (unsigned int)head->ifi_index)
		return;
	device = vec_add(&search->net->devices);
	device->index = head->ifi_index;
	TEXT_APPEND(device->name, "%s", attr_text(attr_of(message, sizeof(*head), IFLA_IFNAME)));
	device->is_netkit =
		streq(attr_text(attr_inside(attr_of(message, sizeof(*head), IFLA_LINKINFO),
					    IFLA_INFO_KIND)),
		      "netkit");
	for (int mode = 0; mode < N_XDP_MODES; mode++)
		device->xdp[mode] = attr_u32(attr_inside(xdp, id_attrs[mode]));
}

/* libbpf's bpf_xdp_query() would list all the devices for each of them. */
static int find_devices(struct net_progs *net, unsigned int index, int socket)
{
	int ret = -EINTR;

	for (int i = 0; ret == -EINTR && i < MOST_LISTS; i++)
		ret = netlink_dump(socket, RTM_GETLINK, &(struct ifinfomsg){},
				   sizeof(struct ifinfomsg), on_device,
				   &(struct search){ .net = net, .index = index });
	vec_sort_unique(&net->devices, by_first_u64);
	return ret == -EINTR ? 0 : ret;
}

int net_progs_find(struct net_progs *net, unsigned int index, struct error *err)
{
	auto_close int route = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
	int ret = route < 0 ? -errno : find_devices(net, index, route);
	auto_close int namespace = -1;
	uint32_t count = 1, flags;

	if (ret)
		return fail_sys(err, ret, "cannot list the network devices");
	namespace = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	if (namespace < 0)
		return fail_sys(err, -errno, "cannot open our network namespace in /proc");
	ret = bpf_prog_query(namespace, BPF_FLOW_DISSECTOR, 0, &flags, &net->flow_dissector,
			     &count);
	if (ret && ret != -EINVAL)
		return fail_bpf(err, ret, "cannot ask what is attached");
	vec_each(device, &net->devices) {
		ret = find_tcx(device, ATTACH_TCX_INGRESS, "tcx/ingress");
		ret = ret ?: find_tcx(device, ATTACH_TCX_EGRESS, "tcx/egress");
		if (device->is_netkit) {
			ret = ret ?: find_tcx(device, ATTACH_NETKIT_PRIMARY, "netkit/primary");
			ret = ret ?: find_tcx(device, ATTACH_NETKIT_PEER, "netkit/peer");
			/* The primary device has both sides' programs. The peer gives EACCES. */
			ret = ret == -EACCES ? 0 : ret;
		}
		if (ret)
			return fail_bpf(err, ret, "cannot ask what is attached to %s",
					device->name);
	}
	return tc_filters_find(net, route, err);
}

void net_progs_done(struct net_progs *net)
{
	vec_each(device, &net->devices) {
		vec_each(each, &device->tc) {
			vec_each(action, &each->actions)
				free(action->name);
			vec_done(&each->actions);
			free(each->prog.name);
		}
		vec_done(&device->tc);
	}
	vec_done(&net->devices);
}
