/* How large and how full the maps are, at a bounded cost. */
#pragma once

#include "kernel/map.h"

struct map_level {
	uint64_t id;
	uint32_t type, flags, max_entries;
	char *name;
	bool can_fill; /* it takes new keys until it is full */
	bool has_memory, counted;
	uint64_t memory, entries;
	uint64_t counted_at; /* on now_ns()'s clock, or 0 */
	struct ids inner;    /* the maps that it held when it was counted */

	bool is_ring;
	bool has_unread;
	uint64_t unread; /* the bytes of a ring buffer that its reader has not taken yet */

	bool countable, memory_grows;
	bool warned; /* counting has failed before, so there is no further warning */
	uint64_t visited_at, visit_time;
};

struct map_levels {
	/* Set by the caller. */
	bool with_slots; /* also count the arrays whose slots can be empty */
	bool unlimited;	 /* count every map each time */
	bool quiet;	 /* do not warn of a map that cannot be counted */

	VEC(struct map_level) all; /* by id */
	uint64_t updated_at;
	int64_t credit[2]; /* the ns that may still be spent on small maps, and on large ones */
};

/*
 * Updates the levels of the maps in IDS, which are in ascending order. Entries are counted while
 * the time budget lasts, starting with the maps that have waited longest.
 */
int map_levels_update(struct map_levels *levels, const struct ids *ids, struct error *err);

/* NULL if it is not listed. */
const struct map_level *map_level_of(const struct map_levels *levels, uint64_t id);

/* NAN if it is unknown, and for a plain array, which always has all its entries. */
double map_level_percent_full(const struct map_level *level);

/* An estimate of the bytes that are allocated and hold no entry, or NAN. */
double map_level_unused(const struct map_level *level);

void map_levels_done(struct map_levels *levels);
