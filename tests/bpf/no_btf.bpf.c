/* The Makefile compiles this one without -g. */
#include "tests/bpf/known.h"

SEC("xdp")
int no_btf(struct xdp_md *ctx)
{
	INSTRUCTIONS(100);
	return XDP_PASS;
}
