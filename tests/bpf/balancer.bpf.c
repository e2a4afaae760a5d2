/* An object as loaders expect it: a section with a name of its own, a constant, and a large map. */
#include "tests/bpf/known.h"

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1000000);
	__type(key, __u32);
	__type(value, __u32);
} backends SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} offsets SEC(".maps");

const volatile __u32 slot;

static __always_inline int choose(void)
{
	__u32 *backend = bpf_map_lookup_elem(&backends, &(__u32){ slot });
	__u32 *offset = bpf_map_lookup_elem(&offsets, &(__u32){ 0 });

	return backend && offset ? (int)(*backend + *offset) : -1;
}

SEC("xdp_balancer")
int balancer(struct xdp_md *ctx)
{
	INSTRUCTIONS(300);
	return choose();
}

SEC("xdp_balancer")
int heavier_balancer(struct xdp_md *ctx)
{
	INSTRUCTIONS(440);
	return choose();
}
