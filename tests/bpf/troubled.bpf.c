/* Maps that fill up and evict, and types that do not say what they hold. Each run adds a new key.
 */
#include "tests/bpf/maps.h"

MAP(tiny, HASH, 10, __u32, __u64);
MAP(tiny_per_cpu, PERCPU_HASH, 10, __u32, __u64);
MAP(evicting, LRU_HASH, 1000, __u32, __u64);
MAP(few_prefixes, LPM_TRIE, 10, struct prefix, __u64, NO_PREALLOC);

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 16);
} records SEC(".maps");

__u32 next_key;

SEC("xdp")
int fills(struct xdp_md *ctx)
{
	__u32 key = ++next_key;
	__u64 one = 1;

	bpf_map_update_elem(&tiny, &key, &one, BPF_ANY);	    /* the hash */
	bpf_map_update_elem(&tiny, &(__u32){ 0 }, &one, BPF_EXIST); /* the absent key */
	bpf_map_update_elem(&tiny_per_cpu, &key, &one, BPF_ANY);
	bpf_map_update_elem(&evicting, &key, &one, BPF_ANY); /* the LRU */
	bpf_map_update_elem(&few_prefixes, &(struct prefix){ 32, key }, &one, BPF_ANY);
	return XDP_PASS;
}

/* With its header, a record takes 64 bytes. */
SEC("xdp")
int sends(struct xdp_md *ctx)
{
	char record[56] = {};

	bpf_ringbuf_output(&records, record, sizeof(record), 0);
	return XDP_PASS;
}

struct service {
	union {
		__be32 vip;
		__be32 vipv6[4];
	};
	__u16 port;
	__u16 proto;
};

struct backend {
	__u32 ip4;
	__be32 dstv6[4];
	__u8 comm[16];
	__u32 ip_count;
	__u8 hardware[6];
	__u16 flags;
};

MAP(services, HASH, 16, struct service, struct backend);

MAP(last_backend, PERCPU_ARRAY, 1, __u32, struct backend);

struct padded {
	__u8 kind;
	__u32 id;
};

MAP(padded, HASH, 4, struct padded, __u32);
MAP(padded_twin, HASH, 4, struct padded, __u32);

struct flow {
	__be32 saddr;
	__be16 dport;
	__s16 delta;
};

struct old_stats {
	__u64 pkts;
	__u32 spare, burst;
};

struct new_stats {
	struct {
		__u32 rate, burst;
	} limits;
	__u64 packets;
};

struct stats {
	__u64 bytes;
	enum action action;
	char name[4];
	__u8 tags[8];
};

struct source {
	__be32 saddr;
};

MAP(old_flows, HASH, 16, struct flow, struct old_stats);
MAP(new_flows, HASH, 16, struct flow, struct new_stats);
MAP(by_source, HASH, 16, struct source, struct old_stats);
MAP(many, HASH, 30000, struct flow, struct stats);
