/* Programs for "prog bench" to compare. */
#include "tests/bpf/known.h"

#include <linux/if_ether.h>

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 64);
	__type(key, __u16);
	__type(value, __u32);
	__uint(pinning, LIBBPF_PIN_BY_NAME);
} verdicts SEC(".maps");

static __always_inline struct ethhdr *header_of(struct xdp_md *ctx)
{
	struct ethhdr *header = (void *)(long)ctx->data;

	return (void *)(header + 1) <= (void *)(long)ctx->data_end ? header : 0;
}

/* Returns what the map holds for the frame's protocol, and else that protocol. */
SEC("xdp")
int by_protocol(struct xdp_md *ctx)
{
	struct ethhdr *header = header_of(ctx);
	__u16 protocol = header ? __builtin_bswap16(header->h_proto) : 0;
	__u32 *verdict = bpf_map_lookup_elem(&verdicts, &protocol);

	return verdict ? *verdict : protocol;
}

#define WORKER(name, count)          \
	SEC("xdp")                   \
	int name(struct xdp_md *ctx) \
	{                            \
		INSTRUCTIONS(count); \
		return XDP_PASS;     \
	}

WORKER(work_300, 300)
WORKER(work_330, 330)
WORKER(work_3000, 3000)
WORKER(work_304, 304)

__u32 turn;

/* On average it does as much as 600. */
SEC("xdp")
int slow_tenth(struct xdp_md *ctx)
{
	INSTRUCTIONS(300);
	if (++turn % 10 == 0)
		INSTRUCTIONS(3000);
	return XDP_PASS;
}

/* On average it does as much as 330. */
SEC("xdp")
int slow_sixteenth(struct xdp_md *ctx)
{
	INSTRUCTIONS(300);
	if (++turn % 16 == 0)
		INSTRUCTIONS(480);
	return XDP_PASS;
}

__u64 stale_runs;

/* Notices if it is given its own output. */
SEC("xdp")
int rewriter(struct xdp_md *ctx)
{
	struct ethhdr *header = header_of(ctx);

	if (header && header->h_dest[0] == 0xff)
		stale_runs++;
	if (header)
		header->h_dest[0] = 0xff;
	return XDP_TX;
}

SEC("tc")
int classifier(struct __sk_buff *skb)
{
	return skb->mark;
}

SEC("socket")
int socket_filter(struct __sk_buff *skb)
{
	return skb->len;
}

SEC("cgroup_skb/egress")
int cgroup_filter(struct __sk_buff *skb)
{
	return skb->len == 50;
}

SEC("lwt_in")
int tunnel(struct __sk_buff *skb)
{
	return skb->len == 50 ? BPF_DROP : BPF_OK;
}

SEC("flow_dissector")
int dissector(struct __sk_buff *skb)
{
	return BPF_DROP;
}

SEC("sk_lookup")
int socket_chooser(struct bpf_sk_lookup *ctx)
{
	return ctx->local_port == 443 ? SK_PASS : SK_DROP;
}

SEC("raw_tp")
int raw_tracer(__u64 *args)
{
	return args[0];
}

SEC("syscall")
int system_call(__u32 *ctx)
{
	return ++*ctx;
}

SEC("tracepoint")
int tracer(void *ctx)
{
	return 0;
}
