/*
 * Reading and changing maps.
 *
 * A struct typed_map (typed_map.h) is an open map with the schema of its keys and values. A command
 * that changes a map first collects its input in a struct entry_set (entry_set.h), from its
 * arguments, a keys file, a snapshot or another map. It then calls one of the store_*() functions
 * here.
 *
 * store_entries() and store_update() compare the set with the map's contents and check capacity,
 * memory and LRU eviction (lru.h) before the first write. A struct map_writer (map_writer.h) then
 * writes in batches. Writing is not atomic: if it stops early, the error says how far it got.
 *
 * The caller owns the typed_map and the entry_set. The set borrows the schema, so the typed_map
 * must outlive it. entry_output.h prints entries, and snapshot.h saves them.
 */
#pragma once

#include "maps/entry_set.h"

#define ALL_CPUS (-1)

struct update {
	const struct patch *value;
	int cpu;
	uint64_t flags; /* BPF_ANY, BPF_EXIST or BPF_NOEXIST */
};

/* Writes the value to each key in KEYS. Fields that the patch does not set are unchanged. */
int store_update(const struct map *map, struct entry_set *keys, const struct update *update,
		 struct error *err);

/*
 * Writes ENTRIES to the map. With REPLACE, all other keys are first deleted (in an array, zeroed).
 */
int store_entries(const struct map *map, const struct entry_set *entries, bool replace,
		  struct error *err);

/* Deletes KEYS, and adds the number of keys that existed to *DELETED. */
int store_delete(const struct map *map, const struct entry_set *keys, uint64_t *deleted,
		 struct error *err);

/* Deletes the entries that WHERE selects, and sets *DELETED to their number. */
int store_delete_where(const struct typed_map *typed, const char *where, struct progress *progress,
		       uint64_t *deleted, struct error *err);

/* Fails if the map cannot be iterated, or if its values refer to live kernel objects. */
int store_check_portable(const struct map *map, struct error *err);
