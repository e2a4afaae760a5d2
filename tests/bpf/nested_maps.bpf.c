/* A program that reaches a map only through a map of maps. */
#include "tests/bpf/maps.h"

MAP(held, HASH, 7, __u32, __u32);

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 2);
	__type(key, __u32);
	__array(values, typeof(held));
} holder SEC(".maps") = { .values = { [1] = &held } };

SEC("xdp")
int uses_outer(struct xdp_md *ctx)
{
	return bpf_map_lookup_elem(&holder, &(__u32){ 1 }) ? XDP_PASS : XDP_DROP;
}
