#include "attach/link_target.h"

#include <sys/socket.h>

#include "kernel/prog.h"

static char *tracing_target(const struct link *link, struct kept_btf *kernel)
{
	const struct bpf_link_info *info = &link->info;
	const char *how = attach_type_str(info->tracing.attach_type);
	uint32_t target = info->tracing.target_obj_id;
	auto_free char *prog = NULL;
	struct error ignored;

	if (link->prog.type == BPF_PROG_TYPE_EXT || !how)
		how = "freplace";
	/* Before Linux 5.13, a link does not tell its target. */
	if (!target)
		return xasprintf("%s", how);
	if (link->prog.attach_btf_obj_id != target) {
		prog = prog_name_of(target);
		return xasprintf("%s %s (id %u)", how, prog ?: "", target);
	}
	/* If that BTF cannot be read, the hook is still named, without its function. */
	if (kernel->id != target) {
		split_btf_close(&kernel->split);
		(void)split_btf_open_id(&kernel->split, kernel->id = target, &ignored);
	}
	if (!kernel->split.btf)
		return xasprintf("%s", how);
	return xasprintf("%s %s", how, btf_name_of(kernel->split.btf, info->tracing.target_btf_id));
}

static char *perf_target(const struct link *link)
{
	static const char *const kinds[PERF_LINK_EVENT] = { NULL,     "uprobe",	   "uretprobe",
							    "kprobe", "kretprobe", "tracepoint" };

	return *link->name ? xasprintf("%s %s", kinds[link->newer.perf.type], link->name) :
			     xasprintf("perf_event");
}

/* Older kernels do not say how many probes there are. */
static char *multi_probe_target(const struct link *link)
{
	uint32_t count = link_probe_count(link);

	if (!count)
		return xasprintf("%s", link_type_str(link->info.type));
	return xasprintf("%s on %u function%s%s%s", link_type_str(link->info.type), count,
			 count == 1 ? "" : "s", *link->name ? " of " : "", link->name);
}

char *netfilter_hook(const struct link *link)
{
	static const char *const hooks[] = { "prerouting", "input", "forward", "output",
					     "postrouting" };
	uint32_t hook = link->newer.netfilter.hook;

	return xasprintf("%s %s", link->newer.netfilter.family == AF_INET6 ? "ip6" : "ip",
			 hook < ARRAY_SIZE(hooks) ? hooks[hook] : "hook");
}

/* The device may be in another namespace, so its index is shown instead of a name. */
static char *device_target(const struct link *link, const char *kind)
{
	uint32_t index = link->newer.device.ifindex;

	return index ? xasprintf("%s of ifindex %u", kind, index) : NULL;
}

/* Describes a link to a cgroup, a namespace or a map. NUMBER is 0 if the link is detached. */
static char *hook_target(uint32_t attach_type, const char *owner, unsigned long long number)
{
	return number ? xasprintf("%s of %s %llu", attach_type_str(attach_type) ?: "hook", owner,
				  number) :
			NULL;
}

char *link_target(const struct link *link, struct kept_btf *kernel)
{
	const struct bpf_link_info *info = &link->info;
	auto_free char *hook = NULL;

	switch (info->type) {
	case BPF_LINK_TYPE_RAW_TRACEPOINT:
		return xasprintf("raw_tracepoint %s", link->name);
	case BPF_LINK_TYPE_ITER:
		return xasprintf("iter %s", link->name);
	case BPF_LINK_TYPE_TRACING:
		return tracing_target(link, kernel);
	case BPF_LINK_TYPE_PERF_EVENT:
		return perf_target(link);
	case BPF_LINK_TYPE_CGROUP:
		return hook_target(info->cgroup.attach_type, "cgroup", info->cgroup.cgroup_id);
	case BPF_LINK_TYPE_NETNS:
		return hook_target(info->netns.attach_type, "netns", info->netns.netns_ino);
	case BPF_LINK_TYPE_XDP:
		return device_target(link, "xdp");
	case LINK_TYPE_TCX:
	case LINK_TYPE_NETKIT:
		return device_target(link,
				     attach_type_str(link->newer.device.attach_type) ?: "hook");
	case LINK_TYPE_SOCKMAP:
		return hook_target(link->newer.map.attach_type, "map", link->newer.map.id);
	case BPF_LINK_TYPE_KPROBE_MULTI:
	case LINK_TYPE_UPROBE_MULTI:
	case LINK_TYPE_TRACING_MULTI:
		return multi_probe_target(link);
	case LINK_TYPE_NETFILTER:
		hook = netfilter_hook(link);
		return xasprintf("netfilter %s", hook);
	case BPF_LINK_TYPE_STRUCT_OPS:
		return hook_target(ATTACH_STRUCT_OPS, "map", link->newer.map.id);
	default:
		return link_type_str(info->type) ? xasprintf("%s", link_type_str(info->type)) :
						   xasprintf("link of type %u", info->type);
	}
}
