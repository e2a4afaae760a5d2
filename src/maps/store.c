#include "maps/store.h"

#include <sys/param.h>

#include "base/memory.h"
#include "kernel/cursor.h"
#include "kernel/entry.h"
#include "maps/lru.h"
#include "maps/query.h"

/* The result of comparing an entry set with the map's current contents. */
struct comparison {
	bool *present; /* for each key of the set: it is in the map */
	bool *same;    /* optional, for each key: the map already has the same value */
	uint64_t n_present, n_others;
	bool wants_others;
	struct bytes others;	   /* the map's keys that are not in the set */
	unsigned char *old_values; /* optional: receives the current values of present keys */
};

static void comparison_done(struct comparison *comparison)
{
	free(take_ptr(comparison->present));
	free(take_ptr(comparison->same));
	vec_done(&comparison->others);
}

static void note_entry(struct comparison *comparison, const struct entry_set *entries,
		       const void *key, const void *values)
{
	size_t index = keyset_find(&entries->keys, key), span = entries->schema->span;

	if (index == KEY_ABSENT) {
		comparison->n_others++;
		if (comparison->wants_others)
			memcpy(vec_add_many(&comparison->others, entries->keys.key_size), key,
			       entries->keys.key_size);
		return;
	}
	comparison->n_present += !comparison->present[index];
	comparison->present[index] = true;
	if (comparison->same)
		comparison->same[index] = !memcmp(entry_set_values(entries, index), values, span);
	if (comparison->old_values)
		memcpy(comparison->old_values + index * span, values, span);
}

static int compare_with_map(struct comparison *comparison, const struct map *map,
			    const struct entry_set *entries, struct error *err)
{
	cleanup(cursor_close) struct cursor cursor = {};
	int ret = cursor_open(&cursor, map, err);

	cursor.progress = entries->progress;
	comparison->present = xcalloc(entries->keys.count, sizeof(*comparison->present));
	while (ret >= 0 && (ret = cursor_step(&cursor, err)) > 0)
		for (uint32_t i = 0; i < cursor.batch.count; i++)
			note_entry(comparison, entries, cursor_key(&cursor, i),
				   cursor_value(&cursor, i));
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

/* A map without preallocation takes kernel memory for each new entry. */
static int check_memory(const struct map *map, uint64_t added, struct error *err)
{
	if (!(map->info.map_flags & BPF_F_NO_PREALLOC))
		return 0;
	return memory_check(added * (map->info.key_size + map->span), "the new entries", err);
}

/* Checks that all entries survived, after writing to an empty LRU map that may be too small. */
static int check_evictions(const struct map *map, const struct entry_set *entries,
			   struct error *err)
{
	cleanup(comparison_done) struct comparison after = {};
	int ret = compare_with_map(&after, map, entries, err);

	if (ret || after.n_present == entries->keys.count)
		return ret;
	return hint(
		err,
		fail(err, -ENOSPC, "%s evicted entries: %llu of the %zu are in", map->name,
		     (unsigned long long)after.n_present, entries->keys.count),
		"an LRU map evicts before it is full: give it room for some 128 more entries for each CPU");
}

/* Packed arrays of keys and values, as the kernel's batch calls take them. */
struct changes {
	struct bytes keys, values;
};

static void changes_done(struct changes *changes)
{
	vec_done(&changes->keys);
	vec_done(&changes->values);
}

static size_t gather_changes(struct changes *changes, const struct entry_set *entries,
			     const bool *same)
{
	size_t key_size = entries->keys.key_size, span = entries->schema->span, count = 0;

	for (size_t i = 0; i < entries->keys.count; i++) {
		if (same[i])
			continue;
		memcpy(vec_add_many(&changes->keys, key_size), keyset_key(&entries->keys, i),
		       key_size);
		memcpy(vec_add_many(&changes->values, span), entry_set_values(entries, i), span);
		count++;
	}
	return count;
}

/*
 * Runs all checks, and then writes. If comparison->wants_others is set, the keys in
 * comparison->others are removed first.
 */
static int apply(const struct map *map, const struct entry_set *entries,
		 const struct comparison *comparison, uint64_t flags, struct error *err)
{
	uint64_t staying = comparison->wants_others ? 0 : comparison->n_others;
	uint64_t added = entries->keys.count - comparison->n_present;
	struct map_writer writer = { .map = map,
				     .progress = entries->progress,
				     .to_remove = comparison->n_others - staying,
				     .to_write = entries->keys.count };
	const void *keys = entries->keys.keys.at, *values = entries->values.at;
	cleanup(changes_done) struct changes changes = {};
	struct lru_plan plan;
	int ret;

	if (comparison->same) {
		writer.to_write = gather_changes(&changes, entries, comparison->same);
		keys = changes.keys.at;
		values = changes.values.at;
	}
	ret = check_room(map, entries->keys.count, staying, err);
	ret = ret ?: check_memory(map, added, err);
	if (!ret)
		ret = lru_plan(&plan, map, staying + comparison->n_present, added, writer.to_write,
			       err);
	ret = ret ?: map_writer_remove(&writer, comparison->others.at, writer.to_remove, err);
	ret = ret ?: lru_write(&plan, &writer, keys, values, writer.to_write, flags, err);
	return ret || !plan.may_evict ? ret : check_evictions(map, entries, err);
}

int store_entries(const struct map *map, const struct entry_set *entries, bool replace,
		  struct error *err)
{
	cleanup(comparison_done) struct comparison comparison = { .wants_others = replace };
	int ret;

	/* In an LRU map any write can evict, so skip entries that already have the right value. */
	if (map_is(map, MAP_EVICTS))
		comparison.same = xcalloc(entries->keys.count, sizeof(*comparison.same));
	ret = replace || !map_is(map, MAP_INDEXED) ?
		      compare_with_map(&comparison, map, entries, err) :
		      0;
	return ret ?: apply(map, entries, &comparison, BPF_ANY, err);
}

static int check_deletable(const struct map *map, struct error *err)
{
	if (!map_is(map, MAP_ALWAYS_FULL))
		return 0;
	return hint(
		err,
		fail(err, -EINVAL, "%s is an array, whose entries cannot be deleted", map->name),
		"'map update' sets one to zero, and 'map clear' all of them");
}

int store_delete(const struct map *map, const struct entry_set *keys, uint64_t *deleted,
		 struct error *err)
{
	struct map_writer writer = { .map = map,
				     .progress = keys->progress,
				     .to_remove = keys->keys.count };
	int ret = check_deletable(map, err) ?:
			  map_writer_remove(&writer, keys->keys.keys.at, keys->keys.count, err);

	*deleted += writer.removed;
	return ret;
}

/*
 * Deleting the current key restarts the walk of a map that has no buckets. The keys of such a map
 * are therefore deleted after the walk.
 */
int store_delete_where(const struct typed_map *typed, const char *where, struct progress *progress,
		       uint64_t *deleted, struct error *err)
{
	const struct map *map = &typed->map;
	cleanup(query_close) struct query query = {};
	struct map_writer writer = { .map = map, .only_removes = true };
	size_t key_size = map->info.key_size;
	auto_vec struct bytes later = {};
	int ret = check_deletable(map, err) ?:
			  query_open(&query, typed, &(struct query_spec){ .where = where }, err);

	query.cursor.progress = progress;
	while (!ret && (ret = query_step(&query, err)) > 0) {
		size_t size = query.batch.count * key_size;

		ret = 0;
		if (!map_is(map, MAP_BUCKETS))
			memcpy(vec_add_many(&later, size), query.batch.keys, size);
		else if ((ret = map_writer_remove(&writer, query.batch.keys, query.batch.count,
						  err)))
			return ret;
	}
	if (ret)
		return writer.removed ? map_writer_stopped(&writer, ret, err) : ret;
	ret = map_writer_remove(&writer, later.at, later.len / key_size, err);
	*deleted = writer.removed;
	return ret;
}

static int check_flags(const struct map *map, const struct entry_set *keys,
		       const struct comparison *comparison, uint64_t flags, struct error *err)
{
	for (size_t i = 0; flags != BPF_ANY && i < keys->keys.count; i++) {
		auto_free char *key = NULL;
		int ret;

		if (comparison->present[i] == (flags == BPF_EXIST))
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

static int write_all_in_place(const struct map *map, const struct entry_set *keys,
			      const struct patch *value, struct error *err)
{
	struct map_writer writer = { .map = map, .to_write = keys->keys.count };

	for (; writer.written < writer.to_write; writer.written++) {
		uint32_t index = bits_load(keyset_key(&keys->keys, writer.written), 0, 32);
		int ret = map_writer_check_signals(err) ?:
				  entry_write_bits(map, index, value->bytes, value->mask, err);

		if (ret)
			return map_writer_stopped(&writer, ret, err);
	}
	return 0;
}

/* Applies the update's patch to each old value in the entry set. */
static void patch_values(struct entry_set *keys, const struct update *update)
{
	const struct schema *schema = keys->schema;

	for (size_t i = 0; i < keys->keys.count; i++)
		for (int cpu = 0; cpu < (int)MAX(schema->n_cpus, 1); cpu++)
			if (update->cpu == ALL_CPUS || update->cpu == cpu)
				patch_apply(update->value,
					    entry_set_values(keys, i) + cpu * schema->stride);
}

/*
 * A single key is written without comparing with the whole map. An LRU map may evict an entry for
 * it, as it would for a write by a program.
 */
static int update_one(const struct map *map, struct entry_set *keys, const struct update *update,
		      bool partial, struct error *err)
{
	int ret = partial ? bpf_map_lookup_elem_flags(map->fd, keys->keys.keys.at, keys->values.at,
						      map_lock_flag(map)) :
			    0;

	if (ret && ret != -ENOENT)
		return fail_bpf(err, ret, "cannot read the old value from %s", map->name);
	patch_values(keys, update);
	return entries_write(map, keys->keys.keys.at, keys->values.at, 1, update->flags,
			     &(uint64_t){ 0 }, err);
}

/*
 * True if the update can be written through mmap(). Only the given fields then change, so a
 * program's concurrent writes to other fields are kept. The kernel refuses a writable mapping of a
 * BPF_F_RDONLY_PROG map, but programs cannot write to such a map anyway.
 */
static bool writes_in_place(const struct map *map, const struct update *update)
{
	return (map->info.map_flags & (BPF_F_MMAPABLE | BPF_F_RDONLY_PROG)) == BPF_F_MMAPABLE &&
	       !map->has_lock && update->flags != BPF_NOEXIST;
}

int store_update(const struct map *map, struct entry_set *keys, const struct update *update,
		 struct error *err)
{
	bool whole = patch_is_whole(update->value);
	bool partial = update->cpu != ALL_CPUS || (!whole && keys->schema->key.size);
	/*
	 * A trie's lookup matches shorter prefixes too. Before Linux 6.13, its update ignores the
	 * flags.
	 */
	bool trie =
		map->info.type == BPF_MAP_TYPE_LPM_TRIE && (partial || update->flags != BPF_ANY);
	cleanup(comparison_done) struct comparison comparison = {};
	int ret;

	if (!whole && writes_in_place(map, update))
		return write_all_in_place(map, keys, update->value, err);
	vec_add_many(&keys->values, keys->keys.count * keys->schema->span);
	if (keys->keys.count == 1 && !trie)
		return update_one(map, keys, update, partial, err);
	comparison.old_values = partial ? keys->values.at : NULL;
	ret = compare_with_map(&comparison, map, keys, err) ?:
		      check_flags(map, keys, &comparison, update->flags, err);
	if (ret)
		return ret;
	patch_values(keys, update);
	return apply(map, keys, &comparison, update->flags, err);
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
