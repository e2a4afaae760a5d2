/* An object with a little of all that loading and listing deal with. */
#include "tests/bpf/known.h"

const volatile char bpf_metadata_version[] SEC(".rodata") = "1.0";
const volatile int bpf_metadata_build = 3;

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4);
	__type(key, __u32);
	__type(value, __u64);
} a_map_with_a_long_name SEC(".maps");

SEC("xdp")
int first_of_three(struct xdp_md *ctx)
{
	return bpf_map_lookup_elem(&a_map_with_a_long_name, &(__u32){ 0 }) ? XDP_DROP : XDP_PASS;
}

SEC("tc")
int marks_packet(struct __sk_buff *skb)
{
	bpf_skb_store_bytes(skb, 0, &(char){ 'X' }, 1, 0);
	skb->mark = 7;
	return 0;
}

SEC("raw_tp/task_rename")
int on_rename(void *ctx)
{
	return 5;
}
