/*
 * Reads all of a map's entries, a batch at a time where the kernel can, and else key by key. While
 * others change the map, it still ends, and gives each key that stays in the map once.
 */
#pragma once

#include <pthread.h>

#include "base/keyset.h"
#include "base/progress.h"
#include "kernel/map.h"

struct entry_batch {
	uint32_t count, capacity;
	unsigned char *keys, *values;
	int unreadable;
};

struct cursor {
	const struct map *map;
	struct progress *progress; /* may be set after cursor_open() */

	/*
	 * With this set, a step may give one key whose value cannot be read, with the cause in the
	 * batch's UNREADABLE. Otherwise an empty slot is passed over, and any other cause fails.
	 */
	bool with_unreadable;

	struct entry_batch batch; /* what the last step read */
	uint64_t total;

	/* The kernel fills the next batch on a thread while the caller works on this one. */
	struct entry_batch next;
	pthread_t thread;
	bool reads_ahead;
	int failure;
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
	return cursor->batch.keys + index * cursor->map->info.key_size;
}

static inline void *cursor_value(const struct cursor *cursor, size_t index)
{
	return cursor->batch.values + index * cursor->map->span;
}

void cursor_close(struct cursor *cursor);

int map_count(const struct map *map, struct progress *progress, uint64_t *count, struct error *err);
