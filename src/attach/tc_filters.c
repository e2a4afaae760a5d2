#include "attach/net.h"

#ifdef HAVE_LIBMNL

#include <libmnl/libmnl.h>
#include <linux/pkt_cls.h>
#include <linux/rtnetlink.h>
#include <linux/tc_act/tc_bpf.h>

#include "base/text.h"

#define BUFFER_SIZE (64 << 10)

DEFINE_CLEANUP(struct mnl_socket *, mnl_socket_close)

/* A qdisc or class, which filters may hang from. */
struct parent {
	uint32_t handle;
	char kind[32];
};

struct search {
	struct net_device *device;
	struct mnl_socket *socket;
	VEC(struct parent) parents;
	const struct parent *current;
};

static const struct nlattr *attribute(const void *start, size_t size, uint16_t type)
{
	const struct nlattr *attr;

	mnl_attr_for_each_payload(start, size)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	return NULL;
}

static const struct nlattr *of_message(const struct nlmsghdr *message, uint16_t type)
{
	return attribute(mnl_nlmsg_get_payload_offset(message, sizeof(struct tcmsg)),
			 mnl_nlmsg_get_payload_len(message) - sizeof(struct tcmsg), type);
}

static const struct nlattr *inside(const struct nlattr *nest, uint16_t type)
{
	return nest ? attribute(mnl_attr_get_payload(nest), mnl_attr_get_payload_len(nest), type) :
		      NULL;
}

static const char *text_of(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_str(attr) : "";
}

static struct named_prog prog_in(const struct nlattr *options, uint16_t id, uint16_t name)
{
	return (struct named_prog){ inside(options, id) ? mnl_attr_get_u32(inside(options, id)) : 0,
				    inside(options, name) ?
					    must(strdup(text_of(inside(options, name)))) :
					    NULL };
}

static void add_parent(struct search *search, uint32_t handle, const char *kind)
{
	struct parent *parent = vec_add(&search->parents);

	parent->handle = handle;
	TEXT_APPEND(parent->kind, "%s", kind);
}

static int on_parent(const struct nlmsghdr *message, void *context)
{
	const struct tcmsg *head = mnl_nlmsg_get_payload(message);
	const char *kind = text_of(of_message(message, TCA_KIND));
	struct search *search = context;

	if ((unsigned int)head->tcm_ifindex != search->device->index)
		return MNL_CB_OK;
	search->device->ingress_only |= streq(kind, "ingress");
	if (streq(kind, "clsact")) {
		add_parent(search, TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_INGRESS), "clsact/ingress");
		add_parent(search, TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_EGRESS), "clsact/egress");
	} else if (head->tcm_handle) {
		add_parent(search, head->tcm_handle, kind);
	}
	return MNL_CB_OK;
}

static int on_filter(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *options = of_message(message, TCA_OPTIONS);
	struct search *search = context;
	struct tc_prog *filter;

	if (!options || !streq(text_of(of_message(message, TCA_KIND)), "bpf"))
		return MNL_CB_OK;
	filter = vec_add(&search->device->tc);
	TEXT_APPEND(filter->kind, "%s", search->current->kind);
	filter->prog = prog_in(options, TCA_BPF_ID, TCA_BPF_NAME);
	for (uint16_t order = 0; order <= TCA_ACT_MAX_PRIO; order++) {
		const struct nlattr *action = inside(inside(options, TCA_BPF_ACT), order);

		if (streq(text_of(inside(action, TCA_ACT_KIND)), "bpf"))
			*vec_add(&filter->actions) = prog_in(inside(action, TCA_ACT_OPTIONS),
							     TCA_ACT_BPF_ID, TCA_ACT_BPF_NAME);
	}
	return MNL_CB_OK;
}

static int dump(struct search *search, uint16_t request, uint32_t parent, mnl_cb_t take)
{
	auto_free char *buffer = xcalloc(1, BUFFER_SIZE);
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	struct tcmsg *head = mnl_nlmsg_put_extra_header(message, sizeof(*head));
	ssize_t ret;

	message->nlmsg_type = request;
	message->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	*head = (struct tcmsg){ .tcm_ifindex = (int)search->device->index, .tcm_parent = parent };
	ret = mnl_socket_sendto(search->socket, message, message->nlmsg_len);
	while (ret > 0 && (ret = mnl_socket_recvfrom(search->socket, buffer, BUFFER_SIZE)) > 0)
		ret = mnl_cb_run(buffer, ret, 0, 0, take, search);
	return ret < 0 ? -errno : 0;
}

int tc_filters_find(struct net_device *device, struct error *err)
{
	cleanup(mnl_socket_closep) struct mnl_socket *socket =
		mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);
	struct search search = { device, socket };
	int ret = socket ? dump(&search, RTM_GETTCLASS, 0, on_parent) : -errno;

	ret = ret ?: dump(&search, RTM_GETQDISC, 0, on_parent);
	vec_each(parent, &search.parents) {
		search.current = parent;
		ret = ret ?: dump(&search, RTM_GETTFILTER, parent->handle, on_filter);
	}
	vec_free(&search.parents);
	/* The device has gone since it was listed, or the kernel has no tc. */
	if (ret && ret != -ENODEV && ret != -EOPNOTSUPP)
		return fail_sys(err, ret, "cannot list the filters of %s", device->name);
	return 0;
}

#else

int tc_filters_find(struct net_device *device, struct error *err)
{
	return -EOPNOTSUPP;
}

#endif
