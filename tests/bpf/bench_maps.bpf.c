/* Flow tables with 16-byte keys and values, of a million entries and of a tenth of that. */
#include "tests/bpf/maps.h"

struct flow {
	__be32 saddr, daddr;
	__be16 sport, dport;
	__u32 protocol;
};

struct traffic {
	__u64 packets, bytes;
};

MAP(large, HASH, 1000000, struct flow, struct traffic);
MAP(large_copy, HASH, 1000000, struct flow, struct traffic);
MAP(small, HASH, 100000, struct flow, struct traffic);
MAP(small_copy, HASH, 100000, struct flow, struct traffic);

SEC("xdp")
int holds_maps(struct xdp_md *ctx)
{
	return XDP_PASS;
}
