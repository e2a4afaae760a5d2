/* Maps of each type, with keys and values of each kind. */
#include "tests/bpf/maps.h"

struct every_kind {
	__u8 u8;
	__s8 s8;
	_Bool flag;
	__s16 s16;
	__be16 port;
	__u32 u32;
	__s64 s64;
	__u64 u64;
	__int128 s128;
	unsigned __int128 u128;
	__u32 before : 3;
	__s32 nibble : 4;
	enum action verdict : 2;
	enum level {
		BELOW = -1,
		LEVEL = 0,
		ABOVE = 5
	} level;
	void *pointer;
	char full[4];
	char name[8];
	__u16 tags[2][2];
	struct {
		__u32 rate, burst;
	} limits;
	union {
		__u32 word;
		__u16 half;
	};
	union {
		__u8 other;
		__s8 its_twin;
	};
	__be32 saddr;
	__be32 sequence;
	__u8 dst_mac[6];
	__u32 ip[4];
	struct in6_addr {
		__u8 bytes[16];
	} gateway;
};

struct reals {
	float narrow;
	double wide;
};

struct padded {
	__u32 id;
	__u8 kind;
};

struct prefix6 {
	__u32 prefixlen;
	__u8 data[16];
};

struct locked {
	struct bpf_spin_lock lock;
	__u32 first, second;
};

struct counts {
	__u32 packets;
	__u64 bytes;
};

typedef char name_t[16];

MAP(kinds, HASH, 8, __u32, struct every_kind);
MAP(reals, ARRAY, 2, __u32, struct reals);
MAP(padded, HASH, 4, struct padded, __u64);
MAP(by_name, HASH, 8, name_t, enum action);
MAP(rules, LPM_TRIE, 4096, struct prefix, struct rule, NO_PREALLOC);
MAP(rules6, LPM_TRIE, 8, struct prefix6, __u32, NO_PREALLOC);
MAP(per_cpu, PERCPU_HASH, 4, __u32, struct counts);
MAP(cpu_array, PERCPU_ARRAY, 2, __u32, __u32);
MAP(recent, LRU_HASH, 1024, __u32, __u32);
MAP(locked, ARRAY, 1, __u32, struct locked);
MAP(churned, HASH, 8192, __u32, __u32);
MAP(inner, ARRAY, 1, __u32, __u32);

struct {
	__uint(type, BPF_MAP_TYPE_HASH_OF_MAPS);
	__uint(max_entries, 2);
	__type(key, __u32);
	__array(values, typeof(inner));
} outer SEC(".maps") = { .values = { [1] = &inner } };

struct {
	__uint(type, BPF_MAP_TYPE_QUEUE);
	__uint(max_entries, 2);
	__type(value, __u32);
} backlog SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 16);
} ring SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, 4);
	__uint(value_size, 4);
} events SEC(".maps");

/* The two share an 8-byte word. */
__u32 limit = 5, hits = 1;
char greeting[8] = "hi";
const volatile __u32 constant = 9;

SEC("xdp")
int count_hit(struct xdp_md *ctx)
{
	hits += constant / 9;
	return XDP_PASS;
}

/* Under the lock, the two fields are always equal. */
SEC("xdp")
int bump_locked(struct xdp_md *ctx)
{
	struct locked *value = bpf_map_lookup_elem(&locked, &(__u32){ 0 });

	if (!value)
		return XDP_DROP;
	bpf_spin_lock(&value->lock);
	value->first++;
	asm volatile("" ::: "memory");
	INSTRUCTIONS(2000);
	asm volatile("" ::: "memory");
	value->second++;
	bpf_spin_unlock(&value->lock);
	return XDP_PASS;
}

SEC("xdp")
int send_record(struct xdp_md *ctx)
{
	char record[4] = { 1, 2, 3, 4 };

	bpf_ringbuf_output(&ring, record, sizeof(record), 0);
	bpf_perf_event_output(ctx, &events, BPF_F_CURRENT_CPU, record, sizeof(record));
	return XDP_PASS;
}

__u32 looks, absences;

SEC("xdp")
int watch_key(struct xdp_md *ctx)
{
	looks++;
	absences += !bpf_map_lookup_elem(&rules, &(struct prefix){ 32, 0x0100000a });
	return XDP_PASS;
}

/* Adds one odd key and deletes another, in a hash and in a trie. The even keys stay. */
SEC("xdp")
int churn(struct xdp_md *ctx)
{
	__u32 added = bpf_get_prandom_u32() % 2048 | 1, deleted = bpf_get_prandom_u32() % 2048 | 1;

	bpf_map_update_elem(&churned, &added, &added, BPF_ANY);
	bpf_map_delete_elem(&churned, &deleted);
	bpf_map_update_elem(&rules, &(struct prefix){ 32, __builtin_bswap32(added) },
			    &(struct rule){}, BPF_ANY);
	bpf_map_delete_elem(&rules, &(struct prefix){ 32, __builtin_bswap32(deleted) });
	return XDP_PASS;
}
