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
	bool may_evict;	  /* some of the new entries may push out others of them */
	uint64_t per_cpu; /* if not 0, no CPU may write more than this many */
	struct cpus cpus; /* those that we may write from */
};

/*
 * Fails if an entry could be lost that is in the map now. HELD entries stay in it, and there will
 * be WRITES writes, of which ADDED are of new keys.
 */
int lru_plan(struct lru_plan *plan, const struct map *map, uint64_t held, uint64_t added,
	     uint64_t writes, struct error *err);

/* Like map_writer_write(), moving from CPU to CPU if the plan says so. */
int lru_write(const struct lru_plan *plan, struct map_writer *writer, const void *keys,
	      const void *values, size_t count, uint64_t flags, struct error *err);
