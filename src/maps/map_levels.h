/* How large and how full the maps are, at a bounded cost. */
#pragma once

#include "kernel/map.h"

struct map_level {
	uint64_t id;
	uint32_t type, max_entries;
	char *name;
	bool warned; /* counting has failed before, so there is no further warning */
	bool has_memory, can_fill, counted;
	uint64_t memory, entries;
	uint64_t tried_at, counted_at; /* on now_ns()'s clock, or 0 */
};

struct map_levels {
	VEC(struct map_level) all; /* by id */
	uint64_t updated_at;
	int64_t credit; /* the ns that counting may still take */
};

/*
 * Updates the levels of the maps in IDS, which are in ascending order. Entries are counted while
 * the time budget lasts, starting with the maps that have waited longest.
 */
int map_levels_update(struct map_levels *levels, const struct ids *ids, struct error *err);

void map_levels_done(struct map_levels *levels);
