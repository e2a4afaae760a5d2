/* The verifier follows every call of a static function, so these take it many visits. */
#include "tests/bpf/known.h"

static __noinline int step(int seed)
{
	INSTRUCTIONS(1000); /* the work */
	return seed + 1;
}

#define TEN(call) call call call call call call call call call call

static __noinline int hundred_steps(int seed)
{
	TEN(TEN(seed = step(seed);))
	return seed;
}

SEC("xdp")
int over_limit(struct xdp_md *ctx)
{
	int seed = (int)ctx->rx_queue_index;

#pragma unroll
	for (int i = 0; i < 11; i++)
		seed = hundred_steps(seed);
	return seed & 1;
}
