/* A program for each place that one can be attached to. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_SOCKMAP);
	__uint(max_entries, 2);
	__type(key, __u32);
	__type(value, __u64);
} sockets SEC(".maps");

#define RETURNS(section, name, value) \
	SEC(section)                  \
	int name(void *ctx)           \
	{                             \
		return value;         \
	}

RETURNS("xdp", on_xdp, XDP_PASS)
RETURNS("xdp", on_xdp_too, XDP_PASS)
RETURNS("tc", on_tc, 0)
RETURNS("tc", on_tc_too, 0)
RETURNS("action", on_action, 0)
RETURNS("cgroup_skb/ingress", on_ingress, 1)
RETURNS("cgroup_skb/ingress", on_ingress_too, 1)
RETURNS("cgroup/connect4", on_connecting_a_socket, 1)
RETURNS("sk_msg", on_message, SK_PASS)
RETURNS("sk_skb/stream_verdict", on_stream, SK_PASS)
RETURNS("flow_dissector", on_flow, BPF_OK)
RETURNS("raw_tp/sched_process_exec", on_exec, 0)
RETURNS("tracepoint/sched/sched_process_exit", on_exit, 0)

char LICENSE[] SEC("license") = "Dual BSD/GPL";
