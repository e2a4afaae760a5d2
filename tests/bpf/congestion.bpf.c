/* The least that the kernel takes for a TCP congestion control. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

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
}

SEC("struct_ops")
__u32 undo(__u64 *args)
{
	return 2;
}

SEC(".struct_ops")
struct tcp_congestion_ops timid = { threshold, avoid, undo, "timid" };

char LICENSE[] SEC("license") = "Dual BSD/GPL";
