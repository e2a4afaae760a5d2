/* A map in the section that aya and older code use, and that libbpf no longer loads. */
#include "tests/bpf/known.h"

struct {
	__u32 type, key_size, value_size, max_entries, flags;
} counts SEC("maps") = { BPF_MAP_TYPE_ARRAY, 4, 4, 1 };

SEC("xdp")
int counts_packets(struct xdp_md *ctx)
{
	return bpf_map_lookup_elem(&counts, &(__u32){ 0 }) ? XDP_PASS : XDP_DROP;
}
