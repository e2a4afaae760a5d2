/* Maps whose flags or types need special care. */
#include "tests/bpf/maps.h"

/* A key in the style of a firewall's sets, which is as long as a prefix length and an IPv6 address.
 */
struct set_key {
	__u32 prefixlen;
	__be64 set;
	__be32 addr;
	__be16 port;
	__u8 proto, pad;
} __attribute__((packed));

struct limits {
	__u32 rate, burst;
};

typedef char word_t[16];

MAP(sets, LPM_TRIE, 16, struct set_key, __u32, NO_PREALLOC);
MAP(ports, HASH, 16, __be16, __u32);
MAP(hosts, HASH, 64, __be32, __u32);
MAP(words, HASH, 16, word_t, __u32);
MAP(settings, ARRAY, 1, __u32, struct limits,
    __uint(map_flags, BPF_F_MMAPABLE | BPF_F_RDONLY_PROG););
MAP(expiring, LRU_HASH, 65536, __u32, __u32);

/* Adds and deletes keys of its own, from 1,000,000 up. */
SEC("xdp")
int expire(struct xdp_md *ctx)
{
	__u32 added = 1000000 + bpf_get_prandom_u32() % 4096;
	__u32 deleted = 1000000 + bpf_get_prandom_u32() % 4096;

	bpf_map_update_elem(&expiring, &added, &added, BPF_ANY);
	bpf_map_delete_elem(&expiring, &deleted);
	return XDP_PASS;
}
