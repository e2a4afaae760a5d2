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

struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} itself SEC(".maps");

__u32 depth;

/* Once "nests" stands in the array, each outer run of this has an inner one within it. */
static __noinline int nested(struct xdp_md *ctx)
{
	if (++depth % 2) {
		INSTRUCTIONS(3000);
		bpf_tail_call(ctx, &itself, 0);
	}
	INSTRUCTIONS(200);
	return (int)ctx->rx_queue_index;
}

SEC("xdp")
int nests(struct xdp_md *ctx)
{
	return nested(ctx) & 1;
}
