/* Programs with more than one path, and with functions. */
#include "tests/bpf/known.h"

__u32 runs;

/* Nine runs in ten pass after 100 instructions, and the tenth drops after 5,000. */
SEC("xdp")
int one_in_ten(struct xdp_md *ctx)
{
	if (++runs % 10) {
		INSTRUCTIONS(100);
		return XDP_PASS;
	}
	INSTRUCTIONS(5000);
	return XDP_DROP;
}

/* The same choice with next to no work after it, to show what the choice costs. */
SEC("xdp")
int only_chooses(struct xdp_md *ctx)
{
	if (++runs % 10) {
		INSTRUCTIONS(1);
		return XDP_PASS;
	}
	INSTRUCTIONS(2);
	return XDP_DROP;
}

static __noinline int static_300(int seed)
{
	INSTRUCTIONS(300);
	return seed;
}

__noinline int global_300(int seed)
{
	INSTRUCTIONS(300);
	return -seed;
}

SEC("xdp")
int calls_both(struct xdp_md *ctx)
{
	INSTRUCTIONS(1000);
	return (static_300((int)ctx->rx_queue_index) + global_300(22)) & 1;
}

/* The verifier does not trust the prototype of a static function that is given a stack pointer. */
static __noinline int through_pointer(const volatile int *value)
{
	return *value * 7;
}

SEC("xdp")
int passes_a_pointer(struct xdp_md *ctx)
{
	volatile int six = 6;

	return through_pointer(&six) & 2;
}
