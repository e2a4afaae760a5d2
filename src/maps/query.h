/* Reading the entries that "where" selects, in the order of "sort", up to "limit". */
#pragma once

#include "kernel/cursor.h"
#include "maps/typed_map.h"
#include "value/where.h"

/* What the user wrote. Zeroes select everything. */
struct query_spec {
	const char *where, *sort;
	uint64_t limit;
};

/* Call query_open(), and then query_step() as you would call cursor_step(). */
struct query {
	struct cursor cursor;
	struct entry_batch batch; /* what the last step found */

	struct where where;
	uint64_t left; /* of the limit */

	/* For sorting: records of a rank, a key and its values. */
	bool sorts, sorted;
	struct ranker ranker;
	VEC(unsigned char) records;
	size_t record_size, next_record;
};

int query_open(struct query *query, const struct typed_map *typed, const struct query_spec *spec,
	       struct error *err);

/* Returns 1 with at least one entry, and 0 at the end. */
int query_step(struct query *query, struct error *err);

static inline void *query_key(const struct query *query, size_t index)
{
	return query->batch.keys + index * query->cursor.map->info.key_size;
}

static inline void *query_value(const struct query *query, size_t index)
{
	return query->batch.values + index * query->cursor.map->span;
}

void query_close(struct query *query);
