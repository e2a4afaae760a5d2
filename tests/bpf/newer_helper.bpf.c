/* A program that calls a helper that came with Linux 5.11. */
#include "tests/bpf/known.h"

SEC("xdp")
int reads_the_clock(struct xdp_md *ctx)
{
	return bpf_ktime_get_coarse_ns() ? XDP_PASS : XDP_DROP;
}
