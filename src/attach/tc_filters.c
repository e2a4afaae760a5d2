#include "attach/tc_filters.h"

#include <linux/pkt_cls.h>
#include <linux/tc_act/tc_bpf.h>

#include "base/search.h"
#include "base/text.h"

/* Qdiscs and classes, which filters may hang from. */
struct parents {
	struct parent {
		uint32_t handle;
		char kind[32];
	} *at;
	size_t len, cap;
};

struct search {
	struct net_progs *net;
	struct parents *qdiscs; /* for each device */
	struct net_device *device;
	const struct parent *parent;
};

static const struct rtattr *tc_attr(const struct nlmsghdr *message, uint16_t type)
{
	return attr_of(message, sizeof(struct tcmsg), type);
}

static void add_parent(struct parents *parents, uint32_t handle, const char *kind)
{
	struct parent *parent = vec_add(parents);

	parent->handle = handle;
	TEXT_APPEND(parent->kind, "%s", kind);
}

static void on_qdisc(const struct nlmsghdr *message, void *context)
{
	const struct tcmsg *head = NLMSG_DATA(message);
	const char *kind = attr_text(tc_attr(message, TCA_KIND));
	const struct search *search = context;
	size_t at = vec_count_up_to(&search->net->devices, head->tcm_ifindex);

	if (!at || search->net->devices.at[at - 1].index != (uint64_t)head->tcm_ifindex)
		return;
	at--;
	search->net->devices.at[at].ingress_only |= streq(kind, "ingress");
	if (streq(kind, "clsact")) {
		add_parent(&search->qdiscs[at], TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_INGRESS),
			   "clsact/ingress");
		add_parent(&search->qdiscs[at], TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_EGRESS),
			   "clsact/egress");
	} else if (head->tcm_handle) {
		add_parent(&search->qdiscs[at], head->tcm_handle, kind);
	}
}

static void on_class(const struct nlmsghdr *message, void *classes)
{
	const struct tcmsg *head = NLMSG_DATA(message);

	add_parent(classes, head->tcm_handle, attr_text(tc_attr(message, TCA_KIND)));
}

static struct named_prog prog_in(const struct rtattr *options, uint16_t id, uint16_t name)
{
	const struct rtattr *text = attr_inside(options, name);

	return (struct named_prog){ .id = attr_u32(attr_inside(options, id)),
				    .name = text ? must(strdup(attr_text(text))) : NULL };
}

static void on_filter(const struct nlmsghdr *message, void *context)
{
	const struct rtattr *options = tc_attr(message, TCA_OPTIONS);
	const struct search *search = context;
	struct tc_prog *filter;

	if (!options || !streq(attr_text(tc_attr(message, TCA_KIND)), "bpf"))
		return;
	filter = vec_add(&search->device->tc);
	TEXT_APPEND(filter->kind, "%s", search->parent->kind);
	filter->prog = prog_in(options, TCA_BPF_ID, TCA_BPF_NAME);
	for (uint16_t order = 0; order <= TCA_ACT_MAX_PRIO; order++) {
		const struct rtattr *action = attr_inside(attr_inside(options, TCA_BPF_ACT), order);

		if (streq(attr_text(attr_inside(action, TCA_ACT_KIND)), "bpf"))
			*vec_add(&filter->actions) = prog_in(attr_inside(action, TCA_ACT_OPTIONS),
							     TCA_ACT_BPF_ID, TCA_ACT_BPF_NAME);
	}
}

static int dump(int socket, uint16_t request, uint64_t device, uint32_t parent,
		netlink_visitor *visit, void *context)
{
	struct tcmsg head = { .tcm_ifindex = (int)device, .tcm_parent = parent };
	int ret = netlink_dump(socket, request, &head, sizeof(head), visit, context);

	/* The device has gone since it was listed, or the kernel has no tc. */
	return ret == -ENODEV || ret == -EOPNOTSUPP || ret == -EINTR ? 0 : ret;
}

static int find_under(struct search *search, const struct parents *parents, int socket)
{
	int ret = 0;

	vec_each(parent, parents) {
		search->parent = parent;
		ret = ret   ?:
			      dump(socket, RTM_GETTFILTER, search->device->index, parent->handle,
				   on_filter, search);
	}
	return ret;
}

/*
 * Qdiscs are dumped once for all devices, because the kernel does not filter that dump by device.
 */
int tc_filters_find(struct net_progs *net, int socket, struct error *err)
{
	auto_free struct parents *qdiscs = xcalloc(net->devices.len, sizeof(*qdiscs));
	struct search search = { .net = net, .qdiscs = qdiscs };
	int ret = dump(socket, RTM_GETQDISC, 0, 0, on_qdisc, &search);

	for (size_t i = 0; i < net->devices.len; i++) {
		auto_vec struct parents classes = {};

		search.device = &net->devices.at[i];
		ret = ret   ?:
			      dump(socket, RTM_GETTCLASS, search.device->index, 0, on_class,
				   &classes);
		ret = ret ?: find_under(&search, &classes, socket);
		ret = ret ?: find_under(&search, &qdiscs[i], socket);
		vec_done(&qdiscs[i]);
	}
	return ret ? fail_sys(err, ret, "cannot list tc's filters") : 0;
}
