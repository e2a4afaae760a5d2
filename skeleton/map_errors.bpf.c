/* The probes of "map errors" count failed updates and evictions by map, error and call chain. */
#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "skeleton/kernel_types.h"
#include "skeleton/map_errors.h"

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, MOST_FAILURE_SITES);
	__type(key, struct failure_site);
	__type(value, __u64);
} bpfgauge_sites SEC(".maps");

/* The ids of the maps to watch. Its size is set before loading. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} bpfgauge_chosen SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct failure_totals);
} bpfgauge_totals SEC(".maps");

const volatile __u32 watches_all;

/*
 * The id of bpfgauge_sites, whose failures are ignored. Noting a failure can fail in turn, and
 * before Linux 5.12 nothing else would end that recursion.
 */
volatile __u32 own_map_id;

/* The compiler's own atomic additions may need Linux 5.12. */
static __always_inline void add_one(__u64 *counter)
{
	asm volatile("lock *(u64 *)(%0 + 0) += %1" : : "r"(counter), "r"(1L) : "memory");
}

/* The first argument of each probed function is the map, or a struct that starts with it. */
static __always_inline int note(__u64 *ctx, int failed, __u32 error, int is_on_hashes)
{
	struct failure_totals *totals = bpf_map_lookup_elem(&bpfgauge_totals, &(__u32){ 0 });
	struct failure_site site;
	__u64 began, *count;
	struct bpf_map *map;

	if (!totals)
		return 0;
	totals->calls++;
	if (!failed)
		return 0;
	began = bpf_ktime_get_ns();
	__builtin_memset(&site, 0, sizeof(site));
	map = (struct bpf_map *)ctx[0]; /* NOLINT(performance-no-int-to-ptr) */
	site.map_id = BPF_CORE_READ(map, id);
	site.error = error;
	if (site.map_id == own_map_id ||
	    (!watches_all && !bpf_map_lookup_elem(&bpfgauge_chosen, &site.map_id)))
		return 0;
	bpf_get_stack(ctx, site.frames, sizeof(site.frames), 0);
	count = bpf_map_lookup_elem(&bpfgauge_sites, &site);
	if (!count) {
		bpf_map_update_elem(&bpfgauge_sites, &site, &(__u64){ 0 }, BPF_NOEXIST);
		if (is_on_hashes)
			add_one(&totals->own_misses);
		count = bpf_map_lookup_elem(&bpfgauge_sites, &site);
	}
	add_one(count ?: &totals->lost);
	totals->noting_ns += bpf_ktime_get_ns() - began;
	return 0;
}

/* The result follows the arguments. It is an int in older kernels, and a long in newer ones. */
#define ON_UPDATE(name, function, arguments, is_on_hashes)           \
	SEC("fexit/" #function)                                      \
	int bpfgauge_##name(__u64 *ctx)                              \
	{                                                            \
		int result = (int)ctx[arguments];                    \
                                                                     \
		return note(ctx, result < 0, -result, is_on_hashes); \
	}

ON_UPDATE(hash, htab_map_update_elem, 4, 1)
ON_UPDATE(cpu_hash, htab_percpu_map_update_elem, 4, 0)
ON_UPDATE(lru, htab_lru_map_update_elem, 4, 0)
ON_UPDATE(cpu_lru, htab_lru_percpu_map_update_elem, 4, 0)
ON_UPDATE(array, array_map_update_elem, 4, 0)
ON_UPDATE(trie, trie_update_elem, 4, 0)
ON_UPDATE(queue, queue_stack_map_push_elem, 3, 0)

/* It returns true if it evicted the entry. */
SEC("fexit/htab_lru_map_delete_node")
int bpfgauge_evict(__u64 *ctx)
{
	return note(ctx, (__u8)ctx[2], EVICTED, 0);
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
