#include "kernel/test_run.h"

#include <bpf/libbpf.h>

enum test_run_kind test_run_kind(uint32_t prog_type)
{
	switch (prog_type) {
	case BPF_PROG_TYPE_XDP:
	case BPF_PROG_TYPE_SOCKET_FILTER:
	case BPF_PROG_TYPE_SCHED_CLS:
	case BPF_PROG_TYPE_SCHED_ACT:
	case BPF_PROG_TYPE_CGROUP_SKB:
	case BPF_PROG_TYPE_LWT_IN:
	case BPF_PROG_TYPE_LWT_OUT:
	case BPF_PROG_TYPE_LWT_XMIT:
	case BPF_PROG_TYPE_LWT_SEG6LOCAL:
	case BPF_PROG_TYPE_FLOW_DISSECTOR:
	case PROG_TYPE_NETFILTER:
		return TEST_RUN_PACKET;
	case BPF_PROG_TYPE_SK_LOOKUP:
		return TEST_RUN_CONTEXT;
	case BPF_PROG_TYPE_RAW_TRACEPOINT:
	case BPF_PROG_TYPE_SYSCALL:
		return TEST_RUN_ONCE;
	default:
		return TEST_RUN_NONE;
	}
}

int fail_no_test_run(const char *name, uint32_t prog_type, struct error *err)
{
	return hint(err,
		    fail(err, -EOPNOTSUPP, "the kernel cannot test-run %s, a %s program", name,
			 libbpf_bpf_prog_type_str(prog_type) ?: "newer kind of"),
		    "attach it, and cause its event instead");
}
