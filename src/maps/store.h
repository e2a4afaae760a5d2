/* Changing a map: everything is checked against what the map holds, and only then written. */
#pragma once

#include "maps/entry_set.h"

#define ALL_CPUS (-1)

struct update {
	const struct patch *value;
	int cpu;
	uint64_t flags; /* BPF_ANY, BPF_EXIST or BPF_NOEXIST */
};

/* Gives each of the table's keys the value. What the patch leaves out stays as it was. */
int store_update(const struct map *map, struct entry_set *keys, const struct update *update,
		 struct error *err);

/* Writes the table's entries. REPLACE first removes the others, or in an array zeroes them. */
int store_entries(const struct map *map, const struct entry_set *entries, bool replace,
		  struct error *err);

/* Adds the number of keys that were there to *DELETED. */
int store_delete(const struct map *map, const struct entry_set *keys, uint64_t *deleted,
		 struct error *err);

/* Refuses a map whose values mean nothing outside it. */
int store_check_portable(const struct map *map, struct error *err);
