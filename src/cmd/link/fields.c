#include "cmd/link/fields.h"

#include <net/if.h>

#include "attach/link_target.h"
#include "base/text.h"
#include "cmd/link/probes.h"
#include "cmd/listing.h"
#include "kernel/versions.h"

static void show_attach_type(struct out *out, uint32_t type)
{
	out_named(out, "attach_type", "attach_type ", attach_type_str(type), type);
}

static void show_iterator(struct out *out, const struct link *link)
{
	static const char *const orders[] = { "order_unspec", "self_only", "descendants_pre",
					      "descendants_post", "ancestors_up" };
	const struct bpf_link_info *info = &link->info;

	out_string(out, "target_name", "target_name %s  ", link->name);
	if (streq(link->name, "bpf_map_elem") || streq(link->name, "bpf_sk_storage_map"))
		out_u64(out, "map_id", "map_id %llu  ", info->iter.map.map_id);
	if (starts_with(link->name, "task") && info->iter.task.tid)
		out_u64(out, "tid", "tid %llu ", info->iter.task.tid);
	else if (starts_with(link->name, "task") && info->iter.task.pid)
		out_u64(out, "pid", "pid %llu ", info->iter.task.pid);
	if (streq(link->name, "cgroup")) {
		out_u64(out, "cgroup_id", "cgroup_id %llu  ", info->iter.cgroup.cgroup_id);
		out_named(out, "order", "order ",
			  info->iter.cgroup.order < ARRAY_SIZE(orders) ?
				  orders[info->iter.cgroup.order] :
				  NULL,
			  info->iter.cgroup.order);
	}
}

static void show_tracing(struct out *out, const struct link *link)
{
	const struct bpf_link_info *info = &link->info;
	bool has_target = info->tracing.target_obj_id || info->tracing.target_btf_id;

	out_named(out, "prog_type", "\n\tprog_type ", prog_type_str(link->prog.type),
		  link->prog.type);
	SHOW_TYPE(out, "attach_type", "attach_type ", attach, info->tracing.attach_type);
	out_u64(out, "target_obj_id", has_target ? "\n\ttarget_obj_id %llu  " : NULL,
		info->tracing.target_obj_id);
	out_u64(out, "target_btf_id", has_target ? "target_btf_id %llu  " : NULL,
		info->tracing.target_btf_id);
	show_since(out, "cookie", "\n\tcookie %llu  ", link->newer.trace.cookie, LINUX(6, 17, 0));
}

/* The index is looked up in our network namespace, although the device may be in another. */
static void show_device(struct out *out, const struct link *link)
{
	uint32_t index = link->newer.device.ifindex;
	char buffer[IF_NAMESIZE];
	const char *name = if_indextoname(index, buffer);

	out_string(out, "devname", "\n\tifindex %s", name ?: index ? "(unknown)" : "(detached)");
	out_u64(out, "ifindex", name ? "(%llu)" : NULL, index);
	out_text(out, "  ");
	if (link->info.type != BPF_LINK_TYPE_XDP)
		show_attach_type(out, link->newer.device.attach_type);
}

void show_netfilter_fields(struct out *out, const struct link *link)
{
	auto_free char *hook = netfilter_hook(link);
	uint32_t flags = link->newer.netfilter.flags;

	out_u64(out, "pf", NULL, link->newer.netfilter.family);
	out_u64(out, "hook", NULL, link->newer.netfilter.hook);
	out_text(out, "\n\t%s", hook);
	out_real(out, "prio", " prio %.0f", link->newer.netfilter.priority, 0);
	out_u64(out, "flags", flags ? " flags 0x%llx" : NULL, flags);
}

int show_link_fields(struct out *out, int fd, const struct link *link, struct error *err)
{
	const struct bpf_link_info *info = &link->info;

	switch (info->type) {
	case BPF_LINK_TYPE_RAW_TRACEPOINT:
		out_string(out, "tp_name", "\n\ttp '%s'  ", link->name);
		show_since(out, "cookie", "cookie %llu  ", link->newer.trace.cookie,
			   LINUX(6, 17, 0));
		break;
	case BPF_LINK_TYPE_TRACING:
		show_tracing(out, link);
		break;
	case BPF_LINK_TYPE_CGROUP:
		out_u64(out, "cgroup_id", "\n\tcgroup_id %llu  ", info->cgroup.cgroup_id);
		SHOW_TYPE(out, "attach_type", "attach_type ", attach, info->cgroup.attach_type);
		break;
	case BPF_LINK_TYPE_ITER:
		show_iterator(out, link);
		break;
	case BPF_LINK_TYPE_NETNS:
		out_u64(out, "netns_ino", "\n\tnetns_ino %llu  ", info->netns.netns_ino);
		show_attach_type(out, info->netns.attach_type);
		break;
	case BPF_LINK_TYPE_PERF_EVENT:
		show_perf_event(out, link);
		break;
	case BPF_LINK_TYPE_KPROBE_MULTI:
	case LINK_TYPE_UPROBE_MULTI:
	case LINK_TYPE_TRACING_MULTI:
		return show_multi_probes(out, fd, link, err);
	case BPF_LINK_TYPE_XDP:
	case LINK_TYPE_TCX:
	case LINK_TYPE_NETKIT:
		show_device(out, link);
		break;
	case LINK_TYPE_NETFILTER:
		show_netfilter_fields(out, link);
		break;
	case LINK_TYPE_SOCKMAP:
		out_u64(out, "map_id", "\n\tmap_id %llu  ", link->newer.map.id);
		show_attach_type(out, link->newer.map.attach_type);
		break;
	case BPF_LINK_TYPE_STRUCT_OPS:
		out_u64(out, "map_id", "map %llu  ", link->newer.map.id);
		break;
	default:
		break;
	}
	return 0;
}
