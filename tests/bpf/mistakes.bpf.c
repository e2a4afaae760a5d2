/* The mistakes that the verifier most often rejects, and one program that is right. */
#include "tests/bpf/known.h"

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 2);
	__type(key, __u32);
	__type(value, int[16]);
} table SEC(".maps");

SEC("xdp")
int unchecked_packet(struct xdp_md *ctx)
{
	return *(char *)(long)ctx->data; /* unchecked_packet */
}

SEC("xdp")
int unchecked_null(struct xdp_md *ctx)
{
	int *value = bpf_map_lookup_elem(&table, &(__u32){ ctx->rx_queue_index });

	return *value; /* unchecked_null */
}

SEC("xdp")
int unbounded_index(struct xdp_md *ctx)
{
	int *value = bpf_map_lookup_elem(&table, &(__u32){ 0 });

	if (!value)
		return 0;
	return value[ctx->rx_queue_index]; /* unbounded_index */
}

SEC("xdp")
int endless_loop(struct xdp_md *ctx)
{
	while (bpf_get_prandom_u32()) /* endless_loop */
		continue;
	return 0;
}

static __noinline int fills_400(int seed)
{
	char bytes[400];

	bpf_probe_read_kernel(bytes, sizeof(bytes), NULL);
	return bytes[0] + seed;
}

SEC("xdp")
int deep_stack(struct xdp_md *ctx)
{
	char bytes[400];

	bpf_probe_read_kernel(bytes, sizeof(bytes), NULL);
	return fills_400(bytes[1]);
}

static __noinline int fills_16(int seed)
{
	char bytes[16];

	bpf_probe_read_kernel(bytes, sizeof(bytes), NULL);
	return bytes[0] + seed;
}

/* The deeper of its two chains has 64 + 400 bytes. */
SEC("xdp")
int right(struct xdp_md *ctx)
{
	char bytes[64];

	bpf_probe_read_kernel(bytes, sizeof(bytes), NULL);
	return (fills_16(bytes[1]) + fills_400(bytes[2])) & 1;
}
