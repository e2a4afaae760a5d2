/* Programs that only return. Whatever a method reads for one of them is its own overhead. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

SEC("xdp")
int bpfgauge_xdp(struct xdp_md *ctx)
{
	return XDP_PASS;
}

SEC("socket")
int bpfgauge_empty(struct __sk_buff *skb)
{
	return 0;
}

/* Weak, so that the compiler keeps the call. */
__weak __noinline int empty_function(struct __sk_buff *skb)
{
	return 0;
}

SEC("socket")
int bpfgauge_caller(struct __sk_buff *skb)
{
	return empty_function(skb);
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
