#include "kernel/cursor.h"

#include <string.h>
#include <sys/param.h>

#include "base/thread.h"

/* Large enough that starting a thread per batch is negligible, and small enough to stay cached. */
#define BATCH_BYTES (256 << 10)

/* How often a walk may start over before we give up. */
#define MOST_RESTARTS 1000

/* For a map whose walks can skip keys. New keys may never stop coming, so there is a limit. */
#define MOST_EXTRA_WALKS 3

static void set_capacity(struct cursor *cursor, uint32_t capacity)
{
	cursor->next.capacity = capacity;
	free(cursor->next.keys);
	free(cursor->next.values);
	cursor->next.keys = xcalloc(capacity, cursor->map->info.key_size);
	cursor->next.values = xcalloc(capacity, cursor->map->span);
}

int cursor_open(struct cursor *cursor, const struct map *map, struct error *err)
{
	size_t fit = BATCH_BYTES / MAX(map->info.key_size + map->span, 1);
	int ret = map_check_walkable(map, err);

	if (ret)
		return ret;
	*cursor = (struct cursor){
		.map = map,
		/* A batch read of a resizable hash can end early when keys are deleted. */
		.by_batch =
			map_is(map, MAP_PORTABLE | MAP_BUCKETS) && map->info.type != MAP_TYPE_RHASH,
		.position = xcalloc(2, MAX(map->info.key_size, sizeof(uint64_t))),
		.seen.key_size = map->info.key_size,
	};
	set_capacity(cursor, MAX(MIN(fit, map->info.max_entries), 1));
	return 0;
}

static int read_batch(struct cursor *cursor)
{
	LIBBPF_OPTS(bpf_map_batch_opts, opts, .elem_flags = map_lock_flag(cursor->map));
	size_t size = MAX(cursor->map->info.key_size, sizeof(uint64_t));
	unsigned char *next = cursor->position + size;
	uint32_t count = cursor->next.capacity;
	int ret = bpf_map_lookup_batch(cursor->map->fd, cursor->started ? cursor->position : NULL,
				       next, cursor->next.keys, cursor->next.values, &count, &opts);

	if (ret == -ENOSPC) { /* a single hash bucket is larger than the batch */
		set_capacity(cursor, 2 * cursor->next.capacity);
		return 0;
	}
	/*
	 * Fall back to reading key by key if batch operations are not supported, or if an LPM
	 * trie's keys were deleted so fast that the kernel ran out of retries.
	 */
	if ((!cursor->started && (ret == -ENOTSUPP || ret == -EINVAL)) ||
	    (ret == -EINTR && !map_is(cursor->map, MAP_BUCKETS | MAP_INDEXED))) {
		cursor->by_batch = false;
		return 0;
	}
	if (ret && ret != -ENOENT)
		return ret;
	memcpy(cursor->position, next, size);
	cursor->started = true;
	cursor->ended = ret;
	cursor->next.count = count;
	return 0;
}

static int read_one(struct cursor *cursor)
{
	const struct map *map = cursor->map;
	int ret = bpf_map_get_next_key(map->fd, cursor->started ? cursor->position : NULL,
				       cursor->next.keys);
	bool hole;

	cursor->ended = ret == -ENOENT;
	if (ret)
		return cursor->ended ? 0 : ret;
	memcpy(cursor->position, cursor->next.keys, map->info.key_size);
	cursor->started = true;
	ret = bpf_map_lookup_elem_flags(map->fd, cursor->next.keys, cursor->next.values,
					map_lock_flag(map));
	hole = ret == -ENOENT;
	if (hole && (!cursor->with_unreadable || !map_is(map, MAP_INDEXED) ||
		     map_is(map, MAP_OF_PROGS | MAP_OF_MAPS)))
		return 0;
	if (ret && !cursor->with_unreadable)
		return ret;
	cursor->next.unreadable = ret;
	cursor->next.count = 1;
	return 0;
}

static bool may_start_over(const struct cursor *cursor)
{
	return !map_is(cursor->map, cursor->by_batch ? MAP_INDEXED | MAP_BUCKETS : MAP_INDEXED);
}

static void drop_repeats(struct cursor *cursor)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < cursor->batch.count; i++) {
		size_t known = cursor->seen.count;

		if (keyset_add(&cursor->seen, cursor_key(cursor, i)) < known) {
			cursor->repeats++;
			continue;
		}
		memmove(cursor_key(cursor, kept), cursor_key(cursor, i),
			cursor->map->info.key_size);
		memmove(cursor_value(cursor, kept++), cursor_value(cursor, i), cursor->map->span);
	}
	cursor->batch.count = kept;
}

/*
 * The kernel walks some maps without a lock, and a change at that moment can make it skip keys that
 * were there all along. It gives no sign of that, so we walk again until nothing new turns up.
 */
static void walk_again_if_needed(struct cursor *cursor)
{
	if (!cursor->ended || !map_is(cursor->map, MAP_WALK_SKIPS) ||
	    (cursor->extra_walks && cursor->seen.count == cursor->seen_before_walk) ||
	    cursor->extra_walks == MOST_EXTRA_WALKS)
		return;
	cursor->extra_walks++;
	cursor->seen_before_walk = cursor->seen.count;
	cursor->started = cursor->ended = false;
}

/* Fills the next batch, unless the map has ended. */
static void *read_next(void *context)
{
	struct cursor *cursor = context;

	cursor->next.count = 0;
	cursor->next.unreadable = 0;
	while (!cursor->failure && !cursor->next.count && !cursor->ended)
		cursor->failure = cursor->by_batch ? read_batch(cursor) : read_one(cursor);
	return NULL;
}

static void take_next(struct cursor *cursor)
{
	struct entry_batch spent = cursor->batch;

	if (cursor->reads_ahead)
		pthread_join(cursor->thread, NULL);
	else
		read_next(cursor);
	cursor->reads_ahead = false;
	cursor->batch = cursor->next;
	cursor->next = spent;
	if (spent.capacity < cursor->batch.capacity)
		set_capacity(cursor, cursor->batch.capacity);
}

int cursor_step(struct cursor *cursor, struct error *err)
{
	const struct map *map = cursor->map;

	do {
		take_next(cursor);
		if (cursor->failure)
			return fail_bpf(err, cursor->failure, "cannot read the entries of %s",
					map->name);
		if (may_start_over(cursor))
			drop_repeats(cursor);
		if (cursor->repeats / MOST_RESTARTS > cursor->seen.count + MOST_RESTARTS)
			return hint(err,
				    fail(err, -EAGAIN, "%s changes faster than it can be read",
					 map->name),
				    "try again when fewer keys are being deleted");
		walk_again_if_needed(cursor);
	} while (!cursor->batch.count && !cursor->ended);
	/* If no thread can be started, the next step reads its batch synchronously. */
	if (cursor->by_batch && !cursor->ended)
		cursor->reads_ahead = thread_start_on_other_cpu(&cursor->thread, read_next, cursor);
	cursor->total += cursor->batch.count;
	progress_update(cursor->progress, "reading", cursor->total, 0);
	return cursor->batch.count > 0;
}

void cursor_close(struct cursor *cursor)
{
	if (cursor->reads_ahead)
		pthread_join(cursor->thread, NULL);
	free(cursor->batch.keys);
	free(cursor->batch.values);
	free(cursor->next.keys);
	free(cursor->next.values);
	free(cursor->position);
	keyset_done(&cursor->seen);
}

int map_count(const struct map *map, struct progress *progress, uint64_t *count, struct error *err)
{
	cleanup(cursor_close) struct cursor cursor = {};
	int ret;

	*count = map->info.max_entries;
	if (map_is(map, MAP_ALWAYS_FULL))
		return 0;
	ret = cursor_open(&cursor, map, err);
	if (ret)
		return ret;
	cursor.progress = progress;
	while ((ret = cursor_step(&cursor, err)) > 0)
		;
	*count = cursor.total;
	return ret;
}
