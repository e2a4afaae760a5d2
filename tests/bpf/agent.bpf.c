/* Programs for "prog bench" to attach. */
#include "tests/bpf/known.h"

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 20);
} ring SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} events SEC(".maps");

/* The tests read from here whether records could be sent. */
__u64 sent, unsent;

const volatile int allow = 1;

SEC("cgroup_skb/egress")
int on_egress(struct __sk_buff *skb)
{
	return allow ? 1 : 0;
}

SEC("cgroup/sock_create")
int on_socket(struct bpf_sock *socket)
{
	return 1;
}

SEC("tracepoint/syscalls/sys_enter_getppid")
int sender(void *ctx)
{
	char record[256] = {};

	if (bpf_ringbuf_output(&ring, record, sizeof(record), 0) ||
	    bpf_perf_event_output(ctx, &events, BPF_F_CURRENT_CPU, record, 8))
		unsent++;
	else
		sent++;
	return 0;
}
