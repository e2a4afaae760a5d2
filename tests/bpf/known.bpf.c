/* XDP programs that take a known number of instructions more than an empty one. */
#include "tests/bpf/known.h"

#define KNOWN(name, count)           \
	SEC("xdp")                   \
	int name(struct xdp_md *ctx) \
	{                            \
		INSTRUCTIONS(count); \
		return XDP_PASS;     \
	}

SEC("xdp")
int empty(struct xdp_md *ctx)
{
	return XDP_PASS;
}

KNOWN(known_100, 100)
KNOWN(known_300, 300)
KNOWN(known_1000, 1000)
KNOWN(known_2000, 2000)
KNOWN(known_3000, 3000)
KNOWN(a_name_of_20_letters, 100)
