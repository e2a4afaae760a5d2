/*
 * A small XDP firewall for IPv4. A packet from a prefix in "rules" gets that rule's action, the
 * packets that pass are counted by flow in "flows", and "verdicts" counts what became of them all.
 */
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define FRAGMENT_OFFSET 0x1fff

struct prefix {
	__u32 prefixlen;
	__be32 addr;
};

struct rule {
	enum action {
		PASS,
		DROP
	} action;
	__be16 port; /* the rule holds only for this destination port; 0 is any */
};

struct flow {
	__be32 saddr, daddr;
	__be16 sport, dport;
	__u8 protocol;
};

struct traffic {
	__u64 packets, bytes;
};

struct verdicts {
	__u64 passed, dropped;
};

struct {
	__uint(type, BPF_MAP_TYPE_LPM_TRIE);
	__uint(max_entries, 65536);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, struct prefix);
	__type(value, struct rule);
} rules SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 16384);
	__type(key, struct flow);
	__type(value, struct traffic);
} flows SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct verdicts);
} verdicts SEC(".maps");

/* Returns 0 if the packet is IPv4. Only the first fragment of TCP or UDP has ports. */
static int parse(const struct xdp_md *ctx, struct flow *flow)
{
	const void *end = (void *)(long)ctx->data_end;
	const struct ethhdr *ethernet = (void *)(long)ctx->data;
	const struct iphdr *ip = (const void *)(ethernet + 1);
	const __be16 *ports;

	if ((const void *)(ip + 1) > end || ethernet->h_proto != bpf_htons(ETH_P_IP))
		return -1;
	flow->saddr = ip->saddr;
	flow->daddr = ip->daddr;
	flow->protocol = ip->protocol;
	ports = (const void *)ip + (long)ip->ihl * 4;
	if ((ip->protocol == IPPROTO_TCP || ip->protocol == IPPROTO_UDP) &&
	    !(ip->frag_off & bpf_htons(FRAGMENT_OFFSET)) && (const void *)(ports + 2) <= end) {
		flow->sport = ports[0];
		flow->dport = ports[1];
	}
	return 0;
}

static __noinline int is_blocked(const struct flow *flow)
{
	struct prefix source = { 32, flow->saddr };
	const struct rule *rule = bpf_map_lookup_elem(&rules, &source);

	return rule && rule->action == DROP && (!rule->port || rule->port == flow->dport);
}

static __noinline int count_flow(const struct flow *flow, __u64 bytes)
{
	struct traffic *traffic = bpf_map_lookup_elem(&flows, flow);

	if (!traffic)
		return (int)bpf_map_update_elem(&flows, flow, &(struct traffic){ 1, bytes },
						BPF_NOEXIST);
	__sync_fetch_and_add(&traffic->packets, 1);
	__sync_fetch_and_add(&traffic->bytes, bytes);
	return 0;
}

SEC("xdp")
int xdp_firewall(struct xdp_md *ctx)
{
	struct verdicts *counts = bpf_map_lookup_elem(&verdicts, &(__u32){ 0 });
	struct flow flow;

	if (!counts)
		return XDP_ABORTED;
	/* The padding is part of the key too. */
	__builtin_memset(&flow, 0, sizeof(flow));
	if (parse(ctx, &flow) == 0) {
		if (is_blocked(&flow)) {
			counts->dropped++;
			return XDP_DROP;
		}
		count_flow(&flow, ctx->data_end - ctx->data);
	}
	counts->passed++;
	return XDP_PASS;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
