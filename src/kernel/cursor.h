/*
 * Reads all of a map's entries, a batch at a time where the kernel can, and else key by key. While
 * others change the map, it still ends, and gives each key that stays in the map once.
 */
#pragma once

#include "base/keyset.h"
#include "base/progress.h"
#include "kernel/map.h"

struct cursor {
	const struct map *map;
	struct progress *progress; /* may be set after cursor_open() */

	/* The entries that the last step read. */
	uint32_t count;
	unsigned char *keys, *values;

	/*
	 * With WITH_UNREADABLE set, a step may instead give one key whose value cannot be read,
	 * with the cause in UNREADABLE. Otherwise an empty slot is passed over, and any other cause
	 * fails.
	 */
	bool with_unreadable;
	int unreadable;

	uint64_t total;
	uint32_t capacity;
	bool by_batch, started, ended;
	unsigned char *position;
	struct keyset seen; /* where the kernel starts over at a deleted key */
	uint64_t repeats;
};

int cursor_open(struct cursor *cursor, const struct map *map, struct error *err);

/* Returns 1 with at least one entry, and 0 at the end. */
int cursor_step(struct cursor *cursor, struct error *err);

static inline void *cursor_key(const struct cursor *cursor, size_t index)
{
	return cursor->keys + index * cursor->map->info.key_size;
}

static inline void *cursor_value(const struct cursor *cursor, size_t index)
{
	return cursor->values + index * cursor->map->span;
}

void cursor_close(struct cursor *cursor);

int map_count(const struct map *map, struct progress *progress, uint64_t *count, struct error *err);
