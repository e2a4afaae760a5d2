#include "maps/lru.h"

#include <bpf/libbpf.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "kernel/btf.h"

/* The kernel's LOCAL_FREE_TARGET. */
#define LARGEST_BATCH 128

/*
 * True if the kernel uses smaller free-list batches for small maps. Such kernels have the field
 * bpf_lru.target_free.
 */
static bool kernel_scales_batches(void)
{
	auto_btf struct btf *btf = btf__load_vmlinux_btf();
	int id = btf ? btf__find_by_name_kind(btf, "bpf_lru", BTF_KIND_STRUCT) : -1;
	const struct btf_type *lru = id > 0 ? btf__type_by_id(btf, id) : NULL;

	for (int i = 0; lru && i < btf_vlen(lru); i++)
		if (streq(btf__name_by_offset(btf, btf_members(lru)[i].name_off), "target_free"))
			return true;
	return false;
}

static int fail_could_evict(const struct map *map, uint64_t held, uint64_t writes, uint64_t safe,
			    struct error *err)
{
	return hint(
		err,
		fail(err, -ENOSPC,
		     "%s could evict entries: it is an LRU map with %" PRIu64
		     " entries, where only %" PRIu64 " writes are safe, and this needs %" PRIu64,
		     map->name, held, safe, writes),
		held ? "an LRU map evicts before it is full: make it larger, or save it, clear it and restore it with these entries added" :
		       "each CPU has its own share of this map: make it larger, or let bpfgauge run on more CPUs");
}

static int plan_common(struct lru_plan *plan, const struct map *map, uint64_t held, uint64_t added,
		       uint64_t writes, struct error *err)
{
	uint64_t size = map->info.max_entries, cpus = sysconf(_SC_NPROCESSORS_ONLN);
	uint64_t reserve = LARGEST_BATCH * cpus;

	if (held + added + reserve > size && kernel_scales_batches())
		reserve = MAX(MIN(size / libbpf_num_possible_cpus() / 2, LARGEST_BATCH), 1) * cpus;
	plan->may_evict = held + added + reserve > size;
	/* An empty map has no entries to lose, and the new ones often all fit, so try it. */
	if (!plan->may_evict || !held)
		return 0;
	return fail_could_evict(map, held, added ?: writes, size - MIN(size, held + reserve), err);
}

/*
 * The kernel does not say which CPU's share holds each entry, so assume that any share may hold all
 * of them.
 */
static int plan_per_cpu(struct lru_plan *plan, const struct map *map, uint64_t held,
			uint64_t writes, struct error *err)
{
	uint64_t share = map->info.max_entries / libbpf_num_possible_cpus(), safe;

	if (sched_getaffinity(0, sizeof(plan->cpus.sets), plan->cpus.sets))
		return fail_sys(err, -errno, "cannot list the CPUs that we may run on");
	plan->per_cpu = share - MIN(share, held);
	safe = plan->per_cpu * cpus_count(&plan->cpus);
	return writes <= safe ? 0 : fail_could_evict(map, held, writes, safe, err);
}

int lru_plan(struct lru_plan *plan, const struct map *map, uint64_t held, uint64_t added,
	     uint64_t writes, struct error *err)
{
	*plan = (struct lru_plan){};
	if (!map_is(map, MAP_EVICTS) || !writes)
		return 0;
	if (map->info.map_flags & BPF_F_NO_COMMON_LRU)
		return plan_per_cpu(plan, map, held, writes, err);
	return plan_common(plan, map, held, added, writes, err);
}

int lru_write(const struct lru_plan *plan, struct map_writer *writer, const void *keys,
	      const void *values, size_t count, uint64_t flags, struct error *err)
{
	const struct map *map = writer->map;
	size_t done = 0, each;
	int ret = 0;

	if (!plan->per_cpu)
		return map_writer_write(writer, keys, values, count, flags, err);
	/* Spread the writes evenly, so that each CPU has room left for the programs' own writes. */
	each = howmany(count, cpus_count(&plan->cpus));
	for (int cpu = 0; !ret && done < count; cpu++) {
		size_t now = MIN(count - done, each);
		struct cpus one = {};

		if (!cpus_contain(&plan->cpus, cpu))
			continue;
		cpus_add(&one, cpu);
		if (sched_setaffinity(0, sizeof(one.sets), one.sets))
			ret = map_writer_stopped(
				writer, fail_sys(err, -errno, "cannot move to CPU %d", cpu), err);
		else
			ret = map_writer_write(
				writer, (const char *)keys + done * map->info.key_size,
				(const char *)values + done * map->span, now, flags, err);
		done += now;
	}
	(void)sched_setaffinity(0, sizeof(plan->cpus.sets), plan->cpus.sets);
	return ret;
}
