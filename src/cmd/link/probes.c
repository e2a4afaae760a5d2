#include "cmd/link/probes.h"

#include "base/text.h"
#include "kernel/symbol_table.h"
#include "kernel/versions.h"
#include "perf/event_names.h"

#define HAS_COOKIES LINUX(6, 9, 0)

static void put_optional(struct out *out, const char *key, bool known, uint64_t value)
{
	if (out->json)
		json_write_optional(json_write_key(&out->writer, key), known, value);
}

void show_since(struct out *out, const char *key, const char *format, uint64_t value, long version)
{
	put_optional(out, key, value || kernel_version() >= version, value);
	out_u64(out, NULL, value ? format : NULL, value);
}

/* An address that the kernel hides is 0. */
static void show_address(struct out *out, const char *format, uint64_t address)
{
	put_optional(out, "addr", address, address);
	out_u64(out, NULL, format, address);
}

static void show_kprobe(struct out *out, const struct link *link, bool returns)
{
	const struct newer_link_info *info = &link->newer;

	out_bool(out, "retprobe", NULL, returns);
	out_text(out, "\n\t%s ", returns ? "kretprobe" : "kprobe");
	show_address(out, info->perf.address ? "%llx " : NULL, info->perf.address);
	out_string(out, "func", "%s", link->name);
	out_u64(out, "offset", info->perf.offset ? "+%#llx" : NULL, info->perf.offset);
	show_since(out, "missed", "  missed %llu", info->perf.missed, LINUX(6, 7, 0));
	show_since(out, "cookie", "  cookie %llu", info->perf.kprobe_cookie, HAS_COOKIES);
	out_text(out, "  ");
}

static void show_uprobe(struct out *out, const struct link *link, bool returns)
{
	const struct newer_link_info *info = &link->newer;

	out_bool(out, "retprobe", NULL, returns);
	out_string(out, "file", returns ? "\n\turetprobe %s" : "\n\tuprobe %s", link->name);
	out_u64(out, "offset", "+%#llx  ", info->perf.offset);
	show_since(out, "cookie", "cookie %llu  ", info->perf.cookie, HAS_COOKIES);
	show_since(out, "ref_ctr_offset", "ref_ctr_offset 0x%llx  ", info->perf.counter_offset,
		   LINUX(6, 16, 0));
}

/* Each half is a name if there is one, and otherwise a number. */
static void show_event(struct out *out, uint32_t type, uint64_t config)
{
	static const char *const types[] = { "hardware", "software", "tracepoint",
					     "hw-cache", "raw",	     "breakpoint" };
	struct event event;

	out_text(out, "\n\tevent ");
	if (type < ARRAY_SIZE(types))
		out_string(out, "event_type", "%s:", types[type]);
	else
		out_u64(out, "event_type", "%llu :", type);
	if (generic_event_find(&event, type, config))
		out_string(out, "event_config", "%s  ",
			   streq(event.generic, "cycles")   ? "cpu-cycles" :
			   streq(event.generic, "branches") ? "branch-instructions" :
							      event.generic);
	else
		out_u64(out, "event_config", "%llu  ", config);
}

void show_perf_event(struct out *out, const struct link *link)
{
	const struct newer_link_info *info = &link->newer;

	switch (info->perf.type) {
	case PERF_LINK_KPROBE:
	case PERF_LINK_KRETPROBE:
		show_kprobe(out, link, info->perf.type == PERF_LINK_KRETPROBE);
		return;
	case PERF_LINK_UPROBE:
	case PERF_LINK_URETPROBE:
		show_uprobe(out, link, info->perf.type == PERF_LINK_URETPROBE);
		return;
	case PERF_LINK_TRACEPOINT:
		out_string(out, "tracepoint", "\n\ttracepoint %s  ", link->name);
		break;
	case PERF_LINK_EVENT:
		show_event(out, info->event.type, info->event.config);
		break;
	default:
		return;
	}
	show_since(out, "cookie", "cookie %llu  ", info->perf.cookie, HAS_COOKIES);
}

static void show_cookie_column(struct out *out, const char *format, uint64_t cookie)
{
	put_optional(out, "cookie", cookie || kernel_version() >= HAS_COOKIES, cookie);
	out_u64(out, NULL, format, cookie);
}

static void show_function(struct out *out, const struct symbols *symbols, uint64_t address)
{
	uint32_t number = symbols_find(symbols, address);
	const char *name = number == NO_SYMBOL ? NULL : symbols_name(symbols, number);
	const char *module = name ? symbols_module(symbols, number) : NULL;

	out_string(out, "func", name ? " %s" : NULL, name);
	out_string(out, "module", module ? " [%s]" : NULL, module);
	out_text(out, "  ");
}

static void show_kprobes(struct out *out, const struct link *link, const struct link_probes *probes,
			 const struct symbols *symbols)
{
	bool returns = link->newer.kprobe_multi.flags & MULTI_PROBE_RETURNS;

	out_bool(out, "retprobe", NULL, returns);
	out_text(out, "\n\t%s.multi  ", returns ? "kretprobe" : "kprobe");
	out_u64(out, "func_cnt", "func_cnt %llu  ", probes->count);
	show_since(out, "missed", "missed %llu  ", link->newer.kprobe_multi.missed, LINUX(6, 7, 0));
	out_text(out, "\n\t%-16s %-16s func [module]", "addr", "cookie");
	out_array(out, "funcs");
	for (size_t i = 0; i < probes->count; i++) {
		out_object(out, NULL);
		show_address(out, "\n\t%016llx ", probes->places[i]);
		show_cookie_column(out, "%-16llx", probes->cookies[i]);
		show_function(out, symbols, probes->places[i]);
		out_end(out);
	}
	out_end(out);
}

static void show_traced(struct out *out, const struct link *link, const struct link_probes *probes,
			const struct symbols *symbols)
{
	uint32_t type = link->newer.tracing_multi.attach_type;

	out_named(out, "attach_type", "\n\tattach_type ", attach_type_str(type), type);
	out_u64(out, "btf_obj_id", "btf_obj_id %llu  ", link->newer.tracing_multi.btf_id);
	out_u64(out, "func_cnt", "count %llu  ", probes->count);
	out_text(out, "\n\t%-16s %-16s %-16s func [module]", "btf_id", "addr", "cookie");
	out_array(out, "funcs");
	for (size_t i = 0; i < probes->count; i++) {
		out_object(out, NULL);
		out_u64(out, "id", "\n\t%-16llu ", probes->btf_ids[i]);
		show_address(out, "%016llx ", probes->places[i]);
		show_cookie_column(out, "%-16llu", probes->cookies[i]);
		show_function(out, symbols, probes->places[i]);
		out_end(out);
	}
	out_end(out);
}

static void show_uprobes(struct out *out, const struct link *link, const struct link_probes *probes)
{
	bool returns = link->newer.uprobe_multi.flags & MULTI_PROBE_RETURNS;
	uint32_t pid = link->newer.uprobe_multi.pid;

	out_bool(out, "retprobe", NULL, returns);
	out_text(out, "\n\t%s.multi  ", returns ? "uretprobe" : "uprobe");
	out_string(out, "path", "path %s  ", link->name);
	out_u64(out, "func_cnt", "func_cnt %llu  ", probes->count);
	out_u64(out, "pid", pid ? "pid %llu  " : NULL, pid);
	out_text(out, "\n\t%-18s %-18s %-16s", "offset", "ref_ctr_offset", "cookies");
	out_array(out, "funcs");
	for (size_t i = 0; i < probes->count; i++) {
		out_object(out, NULL);
		out_u64(out, "offset", "\n\t0x%-16llx ", probes->places[i]);
		out_u64(out, "ref_ctr_offset", "0x%-16llx ", probes->counter_offsets[i]);
		out_u64(out, "cookie", "0x%-16llx", probes->cookies[i]);
		out_end(out);
	}
	out_end(out);
}

int show_multi_probes(struct out *out, int fd, const struct link *link, struct error *err)
{
	cleanup(link_probes_done) struct link_probes probes = {};
	cleanup(symbols_done) struct symbols symbols = {};
	int ret = link_read_probes(fd, link, &probes);

	if (ret || !probes.count)
		return ret ? fail_bpf(err, ret, "cannot read the link's probes") : 0;
	if (link->info.type == LINK_TYPE_UPROBE_MULTI) {
		show_uprobes(out, link, &probes);
		return 0;
	}
	/* Where the kernel hides its addresses, they are 0, and have no names. */
	if (*probes.places && (ret = symbols_read(&symbols, err)))
		return ret;
	if (link->info.type == LINK_TYPE_TRACING_MULTI)
		show_traced(out, link, &probes, &symbols);
	else
		show_kprobes(out, link, &probes, &symbols);
	return 0;
}
