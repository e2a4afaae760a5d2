/* A program whose function the kernel calls back. */
#include "tests/bpf/known.h"

static long each_step(__u32 index, void *unused)
{
	INSTRUCTIONS(100);
	return 0;
}

SEC("xdp")
int loops(struct xdp_md *ctx)
{
	bpf_loop(3, each_step, NULL, 0);
	return XDP_PASS;
}
