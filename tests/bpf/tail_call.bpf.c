/* A chain of tail calls. */
#include "tests/bpf/known.h"

SEC("xdp")
int chain_end(struct xdp_md *ctx)
{
	INSTRUCTIONS(1500);
	return XDP_DROP;
}

struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__array(values, int(struct xdp_md *));
} jumps SEC(".maps") = { .values = { chain_end } };

SEC("xdp")
int chain_start(struct xdp_md *ctx)
{
	INSTRUCTIONS(500);
	bpf_tail_call(ctx, &jumps, 0);
	return XDP_PASS;
}

static __noinline int jump(struct xdp_md *ctx)
{
	bpf_tail_call(ctx, &jumps, 0);
	return ctx->rx_queue_index & 1;
}

SEC("xdp")
int jumps_in_func(struct xdp_md *ctx)
{
	return jump(ctx) + 1;
}
