/*
 * Pins a link of each kind that Debian 12's libbpf cannot make, each with a program that only
 * returns. The probes are on getppid(), in the kernel and at a made-up place in FILE.
 *
 * usage: make_new_links FOLDER NETKIT_DEVICE FILE TRACEPOINT_ID
 */
#include <bpf/bpf.h>
#include <linux/perf_event.h>
#include <net/if.h>
#include <sys/syscall.h>

#include "base/alloc.h"
#include "base/file.h"
#include "kernel/btf.h"

enum {
	TCX_EGRESS = 47,
	UPROBE_MULTI = 48,
	NETKIT_PRIMARY = 54,
	NETKIT_PEER = 55,
	FENTRY_MULTI = 59,
	COOKIE = 77,
};

/* BPF_LINK_CREATE's argument. What follows the flags depends on the kind. */
struct request {
	uint32_t prog, target, attach_type, flags;
	uint64_t rest[6];
};

static const char *folder;
static int failures;

static void pin(const char *name, enum bpf_prog_type type, struct request request)
{
	const struct bpf_insn insns[] = { { .code = BPF_ALU64 | BPF_MOV },
					  { .code = BPF_JMP | BPF_EXIT } };
	LIBBPF_OPTS(bpf_prog_load_opts, opts,
		    .expected_attach_type =
			    request.attach_type == BPF_PERF_EVENT ? 0 : request.attach_type);
	auto_free char *path = xasprintf("%s/%s", folder, name);
	int link;

	request.prog = bpf_prog_load(type, name, "GPL", insns, ARRAY_SIZE(insns), &opts);
	link = (int)syscall(SYS_bpf, BPF_LINK_CREATE, &request, sizeof(request));
	if (link < 0 || bpf_obj_pin(link, path)) {
		perror(name);
		failures++;
	}
}

static void pin_on_event(const char *name, enum bpf_prog_type type, struct perf_event_attr attr)
{
	attr.size = sizeof(attr);
	attr.sample_period = 1000000000;
	pin(name, type,
	    (struct request){ .target = syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0),
			      .attach_type = BPF_PERF_EVENT,
			      .rest = { COOKIE } });
}

static uint32_t pmu_type(const char *name)
{
	auto_free char *line = file_line("/sys/bus/event_source/devices/%s/type", name);

	return line ? strtoul(line, NULL, 10) : 0;
}

int main(int argc, char **argv)
{
	static const char *const functions[] = { "__x64_sys_getppid", "__x64_sys_getpgrp" };
	static const uint64_t offsets[] = { 0x1000, 0x1010 }, cookies[] = { COOKIE, COOKIE + 1 };
	auto_btf struct btf *kernel = btf__load_vmlinux_btf();
	const int32_t ids[] = { btf__find_by_name(kernel, "ksys_sync"),
				btf__find_by_name(kernel, "ksys_setsid") };

	if (argc != 5)
		return 2;
	folder = argv[1];
	pin_on_event("tracepoint", BPF_PROG_TYPE_TRACEPOINT,
		     (struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
					       .config = strtoul(argv[4], NULL, 10) });
	pin_on_event("kretprobe", BPF_PROG_TYPE_KPROBE,
		     (struct perf_event_attr){ .type = pmu_type("kprobe"),
					       .config = 1,
					       .config1 = (uintptr_t)functions[0] });
	pin_on_event("uprobe", BPF_PROG_TYPE_KPROBE,
		     (struct perf_event_attr){ .type = pmu_type("uprobe"),
					       .config1 = (uintptr_t)argv[3],
					       .config2 = offsets[0] });
	pin_on_event("event", BPF_PROG_TYPE_PERF_EVENT,
		     (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
					       .config = PERF_COUNT_SW_CPU_CLOCK });
	pin("kprobe_multi", BPF_PROG_TYPE_KPROBE,
	    (struct request){
		    .attach_type = BPF_TRACE_KPROBE_MULTI,
		    .rest = { UINT64_C(2) << 32, (uintptr_t)functions, 0, (uintptr_t)cookies } });
	pin("uprobe_multi", BPF_PROG_TYPE_KPROBE,
	    (struct request){
		    .attach_type = UPROBE_MULTI,
		    .rest = { (uintptr_t)argv[3], (uintptr_t)offsets, 0, (uintptr_t)cookies, 2 } });
	pin("tracing_multi", BPF_PROG_TYPE_TRACING,
	    (struct request){ .attach_type = FENTRY_MULTI,
			      .rest = { (uintptr_t)ids, (uintptr_t)cookies, 2 } });
	pin_on_event("faults", BPF_PROG_TYPE_PERF_EVENT,
		     (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
					       .config = PERF_COUNT_SW_PAGE_FAULTS_MIN });
	pin("tcx", BPF_PROG_TYPE_SCHED_CLS,
	    (struct request){ .target = if_nametoindex("lo"), .attach_type = TCX_EGRESS });
	pin("netkit", BPF_PROG_TYPE_SCHED_CLS,
	    (struct request){ .target = if_nametoindex(argv[2]), .attach_type = NETKIT_PRIMARY });
	pin("netkit_peer", BPF_PROG_TYPE_SCHED_CLS,
	    (struct request){ .target = if_nametoindex(argv[2]), .attach_type = NETKIT_PEER });
	pin("sockmap", BPF_PROG_TYPE_SK_MSG,
	    (struct request){
		    .target = bpf_map_create(BPF_MAP_TYPE_SOCKMAP, "sockets", 4, 4, 1, NULL),
		    .attach_type = BPF_SK_MSG_VERDICT });
	return failures;
}
