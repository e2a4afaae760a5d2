/*
 * Reads all entries of a map: in batches if the kernel supports that, and otherwise key by key.
 * Even if the map is changed concurrently, the iteration ends, and no key is returned twice. A key
 * that stays in the map is missed only if the kernel skips it in every one of several walks.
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
	 * If this is set, a step can return a single key whose value cannot be read, with the
	 * negative errno in batch.unreadable. Otherwise empty slots are skipped, and any other
	 * error fails the step.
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
	struct keyset seen; /* detects repeats, when the kernel restarts after a deleted key */
	uint64_t repeats;
	unsigned int extra_walks; /* of a map whose walks can skip keys */
	size_t seen_before_walk;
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
