#include "bulk/store.h"

#include <sys/param.h>

#include "kernel/cursor.h"
#include "kernel/entry.h"

#define CHUNK 16384

/* How a table's keys stand to those in the map. */
struct survey {
	bool *present; /* for each of the table's */
	uint64_t n_present, n_others;
	bool wants_others;
	struct bytes others;	   /* the keys that the table lacks */
	unsigned char *old_values; /* if not NULL, gets those of the keys that are present */
};

static void survey_free(struct survey *survey)
{
	free(take_ptr(survey->present));
	vec_free(&survey->others);
}

static void note_entry(struct survey *survey, const struct table *table, const void *key,
		       const void *values)
{
	size_t index = keyset_find(&table->keys, key), span = table->schema->span;

	if (index == KEY_ABSENT) {
		survey->n_others++;
		if (survey->wants_others)
			memcpy(vec_add_many(&survey->others, table->keys.key_size), key,
			       table->keys.key_size);
		return;
	}
	survey->n_present += !survey->present[index];
	survey->present[index] = true;
	if (survey->old_values)
		memcpy(survey->old_values + index * span, values, span);
}

static int survey_map(struct survey *survey, const struct map *map, const struct table *table,
		      struct error *err)
{
	cleanup(cursor_close) struct cursor cursor = {};
	int ret = cursor_open(&cursor, map, err);

	cursor.progress = table->progress;
	survey->present = xcalloc(table->keys.count, sizeof(*survey->present));
	while (ret >= 0 && (ret = cursor_step(&cursor, err)) > 0)
		for (uint32_t i = 0; i < cursor.batch.count; i++)
			note_entry(survey, table, cursor_key(&cursor, i), cursor_value(&cursor, i));
	return ret;
}

static int check_room(const struct map *map, uint64_t incoming, uint64_t staying, struct error *err)
{
	if (!map->info.max_entries || incoming + staying <= map->info.max_entries)
		return 0;
	return hint(
		err,
		fail(err, -E2BIG,
		     "more entries than fit: %s has room for %u, and these %llu would join %llu others",
		     map->name, map->info.max_entries, (unsigned long long)incoming,
		     (unsigned long long)staying),
		"remove some first, as 'map clear' and 'map restore ... replace' do, or make the map larger");
}

/* An LRU map hands free entries to each CPU in lots, and so evicts before it is full. */
static int check_evictions(const struct map *map, const struct table *table, uint64_t others,
			   struct error *err)
{
	cleanup(survey_free) struct survey after = {};
	int ret = survey_map(&after, map, table, err);

	if (ret || (after.n_present == table->keys.count && after.n_others >= others))
		return ret;
	return hint(
		err,
		fail(err, -ENOSPC,
		     "%s evicted entries: %llu of the %zu are in, and %llu of its %llu others",
		     map->name, (unsigned long long)after.n_present, table->keys.count,
		     (unsigned long long)MIN(after.n_others, others), (unsigned long long)others),
		"an LRU map evicts before it is full: give it room for some 128 more entries for each CPU");
}

/* OTHERS is how many more entries the map should have afterwards. */
static int write_table(const struct map *map, const struct table *table, uint64_t flags,
		       uint64_t others, struct error *err)
{
	size_t count = table->keys.count;
	uint64_t done = 0;

	while (done < count) {
		int ret = entries_write(map, keyset_key(&table->keys, done),
					table_values(table, done), MIN(count - done, CHUNK), flags,
					&done, err);

		if (ret)
			return count > 1 ? fail_midway(ret, done, err) : ret;
		progress_tell(table->progress, "writing", done, count);
	}
	return count > 1 && map_is(map, MAP_EVICTS) ? check_evictions(map, table, others, err) : 0;
}

/* Deletes the keys, or in an array zeroes their values. */
static int remove_keys(const struct map *map, const unsigned char *keys, size_t count,
		       struct progress *progress, uint64_t *done, struct error *err)
{
	bool zeroes = map_is(map, MAP_ALWAYS_FULL);
	size_t chunk = zeroes ? MAX(CHUNK / map->span, 1) : CHUNK;
	auto_free void *nothing = zeroes ? xcalloc(chunk, map->span) : NULL;

	for (size_t next = 0; next < count; next += chunk) {
		const void *first = keys + next * map->info.key_size;
		size_t now = MIN(count - next, chunk);
		int ret = zeroes ? entries_write(map, first, nothing, now, BPF_ANY, done, err) :
				   entries_delete(map, first, now, done, err);

		if (ret)
			return count > 1 ? within(err, ret, "stopped with %llu entries removed",
						  (unsigned long long)*done) :
					   ret;
		progress_tell(progress, "removing", next + now, count);
	}
	return 0;
}

int store_table(const struct map *map, const struct table *table, bool replace, struct error *err)
{
	cleanup(survey_free) struct survey survey = { .wants_others = replace };
	uint64_t removed = 0;
	int ret = replace || !map_is(map, MAP_INDEXED) ? survey_map(&survey, map, table, err) : 0;
	uint64_t staying = replace ? 0 : survey.n_others;

	ret = ret ?: check_room(map, table->keys.count, staying, err);
	if (!ret && replace)
		ret = remove_keys(map, survey.others.at, survey.n_others, table->progress, &removed,
				  err);
	return ret ?: write_table(map, table, BPF_ANY, staying, err);
}

int store_delete(const struct map *map, const struct table *keys, uint64_t *deleted,
		 struct error *err)
{
	if (map_is(map, MAP_ALWAYS_FULL))
		return hint(err,
			    fail(err, -EINVAL, "%s is an array, whose entries cannot be deleted",
				 map->name),
			    "'map update' sets one to zero, and 'map clear' all of them");
	return remove_keys(map, keys->keys.keys.at, keys->keys.count, keys->progress, deleted, err);
}

static int check_flags(const struct map *map, const struct table *keys, const struct survey *survey,
		       uint64_t flags, struct error *err)
{
	for (size_t i = 0; flags != BPF_ANY && i < keys->keys.count; i++) {
		auto_free char *key = NULL;
		int ret;

		if (survey->present[i] == (flags == BPF_EXIST))
			continue;
		key = schema_key_text(keys->schema, keyset_key(&keys->keys, i));
		ret = fail(err, flags == BPF_EXIST ? -ENOENT : -EEXIST, "%s has %s %s", map->name,
			   flags == BPF_EXIST ? "no key" : "the key", key);
		err->no_key = flags == BPF_EXIST;
		return hint(err, ret, "leave out '%s' to write it anyway",
			    flags == BPF_EXIST ? "exist" : "noexist");
	}
	return 0;
}

/* Reads the old values into the table, and checks that the new ones will go in. */
static int prepare_update(const struct map *map, struct table *keys, const struct update *update,
			  bool partial, uint64_t *others, struct error *err)
{
	cleanup(survey_free) struct survey survey = { .old_values =
							      partial ? keys->values.at : NULL };
	/*
	 * A trie's lookup matches shorter prefixes too, and before Linux 6.13 it ignores the flags.
	 */
	bool trie =
		map->info.type == BPF_MAP_TYPE_LPM_TRIE && (partial || update->flags != BPF_ANY);
	int ret;

	if (keys->keys.count == 1 && !trie) {
		ret = partial ? bpf_map_lookup_elem_flags(map->fd, keys->keys.keys.at,
							  keys->values.at, map_lock_flag(map)) :
				0;
		return ret && ret != -ENOENT ?
			       fail_bpf(err, ret, "cannot read the old value from %s", map->name) :
			       0;
	}
	ret = survey_map(&survey, map, keys, err);
	*others = survey.n_others;
	ret = ret ?: check_flags(map, keys, &survey, update->flags, err);
	return ret ?: check_room(map, keys->keys.count, survey.n_others, err);
}

static int poke_all(const struct map *map, const struct table *keys, const struct patch *value,
		    struct error *err)
{
	for (size_t i = 0; i < keys->keys.count; i++) {
		uint32_t index = bits_load(keyset_key(&keys->keys, i), 0, 32);
		int ret = entry_poke(map, index, value->bytes, value->mask, err);

		if (ret)
			return i ? fail_midway(ret, i, err) : ret;
	}
	return 0;
}

int store_update(const struct map *map, struct table *keys, const struct update *update,
		 struct error *err)
{
	const struct schema *schema = keys->schema;
	bool whole = patch_is_whole(update->value);
	bool partial = update->cpu != ALL_CPUS || (!whole && schema->key.size);
	uint64_t others = 0;
	int ret;

	if (!whole && (map->info.map_flags & BPF_F_MMAPABLE) && !map->has_lock &&
	    update->flags != BPF_NOEXIST)
		return poke_all(map, keys, update->value, err);
	vec_add_many(&keys->values, keys->keys.count * schema->span);
	ret = prepare_update(map, keys, update, partial, &others, err);
	if (ret)
		return ret;
	for (size_t i = 0; i < keys->keys.count; i++)
		for (int cpu = 0; cpu < (int)MAX(schema->n_cpus, 1); cpu++)
			if (update->cpu == ALL_CPUS || update->cpu == cpu)
				patch_apply(update->value,
					    table_values(keys, i) + cpu * schema->stride);
	return write_table(map, keys, update->flags, others, err);
}

int store_check_portable(const struct map *map, struct error *err)
{
	int ret = map_check_walkable(map, err);

	if (ret || map_is(map, MAP_PORTABLE))
		return ret;
	return hint(
		err,
		fail(err, -EOPNOTSUPP,
		     "%s is a %s, whose entries refer to live kernel objects and cannot be written back",
		     map->name, map_type_name(map->info.type)),
		"set each entry with 'map update'");
}
