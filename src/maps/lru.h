/*
 * Writing to an LRU map without making it evict.
 *
 * Each write takes a free element, even one that replaces a value. With the usual common list,
 * every CPU holds a batch of free elements back, and the kernel evicts when it cannot fill the next
 * batch. With BPF_F_NO_COMMON_LRU, every CPU has its own share of the elements, and evicts from
 * that alone.
 */
#pragma once

#include "base/cpu_set.h"
#include "maps/map_writer.h"

struct lru_plan {
	bool may_evict;	  /* the new entries may evict each other */
	uint64_t per_cpu; /* if not 0, no CPU may write more than this many */
	struct cpus cpus; /* the CPUs that this process may write from */
};

/*
 * Plans the writes, and fails if they could evict an existing entry. HELD is the number of entries
 * that stay in the map. WRITES is the number of writes, and ADDED of them add new keys.
 */
int lru_plan(struct lru_plan *plan, const struct map *map, uint64_t held, uint64_t added,
	     uint64_t writes, struct error *err);

/* Like map_writer_write(), moving from CPU to CPU if the plan says so. */
int lru_write(const struct lru_plan *plan, struct map_writer *writer, const void *keys,
	      const void *values, size_t count, uint64_t flags, struct error *err);
