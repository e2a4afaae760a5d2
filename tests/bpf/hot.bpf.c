/* Programs whose work is split in known shares. */
#include "tests/bpf/maps.h"

MAP(table, HASH, 16, __u32, __u64);

SEC("xdp")
int two_lines(struct xdp_md *ctx)
{
	INSTRUCTIONS(500);  /* a quarter, with <b>&amp; "quotes"; and an escape: [2J */
	INSTRUCTIONS(1500); /* three quarters */
	return XDP_PASS;
}

static __noinline int lighter(int seed)
{
	INSTRUCTIONS(500);
	return seed;
}

static __noinline int heavier(int seed)
{
	INSTRUCTIONS(1500);
	return seed;
}

SEC("xdp")
int two_funcs(struct xdp_md *ctx)
{
	int first = lighter((int)ctx->rx_queue_index);

	return (first + heavier((int)ctx->ingress_ifindex)) & 1;
}

static __noinline __u32 tiny(__u32 value)
{
	return value * 3;
}

SEC("xdp")
int calls_often(struct xdp_md *ctx)
{
	__u32 value = ctx->ingress_ifindex;

#pragma nounroll
	for (int i = 0; i < 100; i++)
		value = tiny(value); /* the only call */
	return (int)(value & 1);
}

SEC("xdp")
int looks_up(struct xdp_md *ctx)
{
	__u64 found = 0;

	for (__u32 key = 0; key < 16; key++)
		found += bpf_map_update_elem(&table, &(__u32){ key }, &found, BPF_ANY);
	return found ? XDP_DROP : XDP_PASS;
}
