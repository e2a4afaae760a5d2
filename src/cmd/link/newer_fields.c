#include "cmd/link/newer_fields.h"

#include <net/if.h>

#include "kernel/symbol_table.h"
#include "kernel/versions.h"

/* An older kernel leaves a cookie 0, whatever it is. */
static void show_cookie(struct out *out, uint64_t cookie)
{
	json_write_optional(json_write_key(&out->writer, "cookie"),
			    cookie || kernel_version() >= LINUX(6, 9, 0), cookie);
}

static void show_perf_event(struct out *out, const struct link *link)
{
	const struct newer_link_info *info = &link->newer;
	uint32_t type = info->perf.type;

	if (type == PERF_LINK_KPROBE || type == PERF_LINK_KRETPROBE) {
		out_bool(out, "retprobe", NULL, type == PERF_LINK_KRETPROBE);
		json_write_optional(json_write_key(&out->writer, "addr"), info->perf.address,
				    info->perf.address);
		out_string(out, "func", NULL, link->name);
		out_u64(out, "offset", NULL, info->perf.offset);
		json_write_optional(json_write_key(&out->writer, "missed"),
				    info->perf.missed || kernel_version() >= LINUX(6, 7, 0),
				    info->perf.missed);
		show_cookie(out, info->perf.kprobe_cookie);
		return;
	}
	if (type == PERF_LINK_UPROBE || type == PERF_LINK_URETPROBE) {
		out_bool(out, "retprobe", NULL, type == PERF_LINK_URETPROBE);
		out_string(out, "file", NULL, link->name);
		out_u64(out, "offset", NULL, info->perf.offset);
		json_write_optional(json_write_key(&out->writer, "ref_ctr_offset"),
				    info->perf.counter_offset ||
					    kernel_version() >= LINUX(6, 16, 0),
				    info->perf.counter_offset);
	} else if (type == PERF_LINK_TRACEPOINT) {
		out_string(out, "tracepoint", NULL, link->name);
	} else if (type == PERF_LINK_EVENT) {
		out_u64(out, "event_type", NULL, info->event.type);
		out_u64(out, "event_config", NULL, info->event.config);
	} else {
		return;
	}
	show_cookie(out, info->perf.cookie);
}

static int show_probes(struct out *out, int fd, const struct link *link, struct error *err)
{
	bool in_kernel = link->info.type == BPF_LINK_TYPE_KPROBE_MULTI;
	const struct newer_link_info *info = &link->newer;
	cleanup(link_probes_done) struct link_probes probes = {};
	cleanup(symbols_done) struct symbols symbols = {};
	int ret = link_read_probes(fd, link, &probes);

	if (ret || !probes.count)
		return ret ? fail_bpf(err, ret, "cannot read the link's probes") : 0;
	/* Where the kernel hides its addresses, they are 0, and have no names. */
	if (in_kernel && *probes.places && (ret = symbols_read(&symbols, err)))
		return ret;
	out_bool(out, "retprobe", NULL,
		 (in_kernel ? info->kprobe_multi.flags : info->uprobe_multi.flags) &
			 MULTI_PROBE_RETURNS);
	out_u64(out, "func_cnt", NULL, probes.count);
	if (in_kernel) {
		out_u64(out, "missed", NULL, info->kprobe_multi.missed);
	} else {
		out_string(out, "path", NULL, link->name);
		out_u64(out, "pid", NULL, info->uprobe_multi.pid);
	}
	out_array(out, "funcs");
	for (size_t i = 0; i < probes.count; i++) {
		uint64_t place = probes.places[i];

		out_object(out, NULL);
		if (in_kernel) {
			json_write_optional(json_write_key(&out->writer, "addr"), place, place);
			out_string(out, "func", NULL,
				   place ? symbols_name(&symbols, symbols_find(&symbols, place)) :
					   NULL);
		} else {
			out_u64(out, "offset", NULL, place);
			out_u64(out, "ref_ctr_offset", NULL, probes.counter_offsets[i]);
		}
		show_cookie(out, probes.cookies[i]);
		out_end(out);
	}
	out_end(out);
	return 0;
}

void show_netfilter_fields(struct out *out, const struct link *link)
{
	out_u64(out, "pf", NULL, link->newer.netfilter.family);
	out_u64(out, "hook", NULL, link->newer.netfilter.hook);
	out_real(out, "prio", NULL, link->newer.netfilter.priority, 0);
	out_u64(out, "flags", NULL, link->newer.netfilter.flags);
}

int show_newer_fields(struct out *out, int fd, const struct link *link, struct error *err)
{
	const struct newer_link_info *info = &link->newer;
	char device[IF_NAMESIZE];

	if (!out->json)
		return 0;
	switch (link->info.type) {
	case BPF_LINK_TYPE_PERF_EVENT:
		show_perf_event(out, link);
		break;
	case BPF_LINK_TYPE_KPROBE_MULTI:
	case LINK_TYPE_UPROBE_MULTI:
		return show_probes(out, fd, link, err);
	case BPF_LINK_TYPE_XDP:
	case LINK_TYPE_TCX:
	case LINK_TYPE_NETKIT:
		out_string(out, "devname", NULL, if_indextoname(info->device.ifindex, device));
		out_u64(out, "ifindex", NULL, info->device.ifindex);
		if (link->info.type != BPF_LINK_TYPE_XDP)
			out_string(out, "attach_type", NULL,
				   attach_type_str(info->device.attach_type));
		break;
	case LINK_TYPE_NETFILTER:
		show_netfilter_fields(out, link);
		break;
	case LINK_TYPE_SOCKMAP:
	case BPF_LINK_TYPE_STRUCT_OPS:
		out_u64(out, "map_id", NULL, info->map.id);
		if (link->info.type == LINK_TYPE_SOCKMAP)
			out_string(out, "attach_type", NULL,
				   attach_type_str(info->map.attach_type));
		break;
	default:
		break;
	}
	return 0;
}
