/* The verifier rejects this after a long log: it reads a packet without checking its length. */
#include "tests/bpf/known.h"

SEC("xdp")
int rejected(struct xdp_md *ctx)
{
	INSTRUCTIONS(3000);
	return *(char *)(long)ctx->data;
}
