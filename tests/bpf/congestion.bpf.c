/* The least that the kernel takes for a TCP congestion control. */
#include "tests/bpf/known.h"

struct tcp_congestion_ops {
	__u32 (*ssthresh)(__u64 *args);
	void (*cong_avoid)(__u64 *args);
	__u32 (*undo_cwnd)(__u64 *args);
	char name[16];
};

SEC("struct_ops")
__u32 threshold(__u64 *args)
{
	return 2;
}

SEC("struct_ops")
void avoid(__u64 *args)
{
	/* This is enough work for samples to find. */
#pragma nounroll
	for (int i = 0; i < 2000; i++)
		INSTRUCTIONS(100);
}

SEC("struct_ops")
__u32 undo(__u64 *args)
{
	return 2;
}

SEC(".struct_ops")
struct tcp_congestion_ops timid = { threshold, avoid, undo, "timid" };
