/* One map, as several versions of a program might declare it. */
#include "tests/bpf/maps.h"

struct first {
	__u32 packets;
	enum action action;
	__u8 mark;
};

struct wider {
	__u64 added;
	__u16 mark;
	enum action action;
	__u64 packets;
};

struct narrower {
	__u8 packets;
	enum action action;
	__u8 mark;
};

struct poorer {
	__u32 packets;
	enum action action;
};

struct swapped {
	__be32 packets;
	enum action action;
	__u8 mark;
};

struct rounded {
	float packets;
	enum action action;
	__u8 mark;
};

MAP(swapped, HASH, 4, __u32, struct swapped);
MAP(rounded, HASH, 4, __u32, struct rounded);
MAP(first, HASH, 4, __u32, struct first);
MAP(wider, HASH, 4, __u64, struct wider);
MAP(narrower, HASH, 4, __u32, struct narrower);
MAP(poorer, HASH, 4, __u32, struct poorer);

SEC("xdp")
int upgraded(struct xdp_md *ctx)
{
	return XDP_PASS;
}
