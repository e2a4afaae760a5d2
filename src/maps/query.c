#include "maps/query.h"

#include <sys/param.h>

/* The records are sorted and cut to the limit once they exceed it by at least this many. */
#define FEWEST_SPARE_RECORDS 256

static int parse_sort(struct query *query, const struct typed_map *typed, const char *name,
		      struct error *err)
{
	struct entry_field field;
	int ret = entry_field_find(&field, &typed->schema, name, strlen(name), err);

	ret = ret ?: ranker_init(&query->ranker, &typed->schema, &field, false, err);
	query->sorts = true;
	query->record_size = query->ranker.size + typed->map.info.key_size + typed->map.span;
	err->usage = ret;
	return ret ? within(err, ret, "sort") : 0;
}

int query_open(struct query *query, const struct typed_map *typed, const struct query_spec *spec,
	       struct error *err)
{
	int ret = cursor_open(&query->cursor, &typed->map, err);

	query->left = spec->limit ?: UINT64_MAX;
	if (!ret && spec->where)
		ret = where_parse(&query->where, &typed->schema, spec->where, err);
	return !ret && spec->sort ? parse_sort(query, typed, spec->sort, err) : ret;
}

/* Reads until some entries hold, and moves those to the front of the batch. */
static int select_next(struct query *query, struct error *err)
{
	const struct map *map = query->cursor.map;
	int ret;

	while ((ret = cursor_step(&query->cursor, err)) > 0) {
		uint32_t kept = 0;

		query->batch = query->cursor.batch;
		if (!query->where.conditions.len)
			return 1;
		for (uint32_t i = 0; i < query->batch.count; i++) {
			if (!where_holds(&query->where, query_key(query, i), query_value(query, i)))
				continue;
			memmove(query_key(query, kept), query_key(query, i), map->info.key_size);
			memmove(query_value(query, kept++), query_value(query, i), map->span);
		}
		query->batch.count = kept;
		if (kept)
			return 1;
	}
	return ret;
}

/* Equal ranks go by their keys' bytes, so that the order does not depend on the map's. */
static int largest_first(const void *a, const void *b, void *context)
{
	const struct query *query = context;
	size_t rank = query->ranker.size;

	return memcmp(b, a, rank) ?:
				    memcmp((const char *)a + rank, (const char *)b + rank,
					   query->cursor.map->info.key_size);
}

static void sort_and_cut(struct query *query)
{
	size_t count = query->records.len / query->record_size;

	if (count)
		qsort_r(query->records.at, count, query->record_size, largest_first, query);
	query->records.len = MIN(count, query->left) * query->record_size;
}

static int read_sorted(struct query *query, struct error *err)
{
	size_t key_size = query->cursor.map->info.key_size, rank = query->ranker.size;
	auto_free unsigned char *record = xcalloc(1, query->record_size);
	uint64_t spare = MAX(query->left, FEWEST_SPARE_RECORDS);
	bool is_full = false;
	int ret;

	while ((ret = select_next(query, err)) > 0) {
		for (uint32_t i = 0; i < query->batch.count; i++) {
			size_t count = query->records.len / query->record_size;

			rank_entry(&query->ranker, query_key(query, i), query_value(query, i),
				   record);
			memcpy(record + rank, query_key(query, i), key_size);
			if (is_full && largest_first(record,
						     query->records.at +
							     (query->left - 1) * query->record_size,
						     query) > 0)
				continue;
			memcpy(record + rank + key_size, query_value(query, i),
			       query->cursor.map->span);
			memcpy(vec_add_many(&query->records, query->record_size), record,
			       query->record_size);
			if (count > query->left && count - query->left >= spare) {
				sort_and_cut(query);
				is_full = true;
			}
		}
	}
	sort_and_cut(query);
	query->sorted = true;
	return ret;
}

static int step_sorted(struct query *query, struct error *err)
{
	int ret = query->sorted ? 0 : read_sorted(query, err);
	unsigned char *key;

	if (ret || query->next_record == query->records.len)
		return ret;
	key = query->records.at + query->next_record + query->ranker.size;
	query->batch = (struct entry_batch){ .count = 1,
					     .keys = key,
					     .values = key + query->cursor.map->info.key_size };
	query->next_record += query->record_size;
	return 1;
}

int query_step(struct query *query, struct error *err)
{
	int ret;

	if (query->sorts)
		return step_sorted(query, err);
	ret = query->left ? select_next(query, err) : 0;
	if (ret > 0) {
		query->batch.count = MIN(query->batch.count, query->left);
		query->left -= query->batch.count;
	}
	return ret;
}

void query_close(struct query *query)
{
	cursor_close(&query->cursor);
	where_done(&query->where);
	vec_done(&query->records);
}
