#include "kernel/entry.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/thread.h"
#include "kernel/prog.h"

/* For fewer entries, a second thread is not worth starting. */
#define FEWEST_TO_SHARE 10000

#define FIRST_PAUSE_US 20
#define LONGEST_PAUSE_US 500000

/*
 * If CODE is a transient error, sleeps and returns true, for about one second in total. Such errors
 * occur while a per-CPU element cache is being refilled, or while a program holds a bucket's lock.
 */
static bool should_retry(int code, unsigned int *pause_us)
{
	if ((code != -ENOMEM && code != -EBUSY && code != -EAGAIN && code != -EINTR &&
	     code != -EDEADLK && code != -ETIMEDOUT) ||
	    *pause_us > LONGEST_PAUSE_US)
		return false;
	*pause_us = *pause_us ? 2 * *pause_us : FIRST_PAUSE_US;
	usleep(*pause_us);
	return true;
}

static int explain_write(const struct map *map, int code, uint64_t flags, struct error *err)
{
	if (code == -EEXIST && flags == BPF_NOEXIST)
		return hint(err, fail(err, code, "%s has that key already", map->name),
			    "leave out 'noexist' to change it");
	if (code == -ENOENT && flags == BPF_EXIST) {
		code = fail(err, code, "%s has no such key", map->name);
		err->no_key = true;
		return hint(err, code, "leave out 'exist' to add it");
	}
	if (code == -E2BIG || code == -ENOSPC)
		return hint(err,
			    fail(err, code, "%s is full, with %u entries", map->name,
				 map->info.max_entries),
			    "remove some, or make the map larger");
	if (code == -EINVAL && map_is(map, MAP_INDEXED) && !map_is(map, MAP_PORTABLE) &&
	    flags != BPF_ANY)
		return hint(err, fail(err, code, "%s refuses 'exist' and 'noexist'", map->name),
			    "leave that word out");
	if (code == -EINVAL && map_is(map, MAP_OF_PROGS | MAP_OF_MAPS))
		return hint(
			err, fail(err, code, "%s refuses that entry", map->name), "%s",
			map_is(map, MAP_OF_MAPS) ?
				"an inner map must have the type, sizes and flags of the one that the outer map was made with" :
				"a program must have the type and attach type of those that use the array, and cannot be an extension");
	return fail_bpf(err, code, "the kernel refused a write to %s", map->name);
}

static int write_one(const struct map *map, const void *key, const void *value, uint64_t flags)
{
	auto_close int fd = -1;
	unsigned int pause_us = 0;
	uint32_t id;
	int ret;

	if (map_is(map, MAP_OF_PROGS | MAP_OF_MAPS)) {
		memcpy(&id, value, sizeof(id));
		fd = (map_is(map, MAP_OF_PROGS) ? &prog_kind : &map_kind)->open_id(id);
		if (fd < 0)
			return fd;
		value = &fd;
	}
	do
		ret = bpf_map_update_elem(map->fd, map->info.key_size ? key : NULL, value,
					  flags | map_lock_flag(map));
	while (should_retry(ret, &pause_us));
	return ret;
}

static int delete_one(const struct map *map, const void *key)
{
	unsigned int pause_us = 0;
	int ret;

	do
		ret = bpf_map_delete_elem(map->fd, key);
	while (should_retry(ret, &pause_us));
	return ret;
}

/* Entries for one batch call. */
struct part {
	const struct map *map;
	const char *keys, *values;
	size_t count, written;
};

static void *write_batch(void *context)
{
	struct part *part = context;
	LIBBPF_OPTS(bpf_map_batch_opts, opts, .elem_flags = map_lock_flag(part->map));
	uint32_t written = part->count;
	int ret = bpf_map_update_batch(part->map->fd, part->keys, part->values, &written, &opts);

	/* If the kernel rejects the whole call, it does not update the count. */
	part->written = ret && written == part->count ? 0 : written;
	return NULL;
}

/* This works without batch support, and shows why a batch stopped. */
static int write_rest(const struct part *part, uint64_t flags, uint64_t *done, struct error *err)
{
	const struct map *map = part->map;

	for (size_t next = part->written; next < part->count; next++, ++*done) {
		int ret = write_one(map, part->keys + next * map->info.key_size,
				    part->values + next * map->span, flags);

		if (ret)
			return explain_write(map, ret, flags, err);
	}
	return 0;
}

/*
 * Two CPUs fill a hash nearly twice as fast as one. An LRU map is left to one, since each CPU that
 * writes to it keeps some free entries for itself.
 */
int entries_write(const struct map *map, const void *keys, const void *values, size_t count,
		  uint64_t flags, uint64_t *done, struct error *err)
{
	bool by_batch = count > 1 && flags == BPF_ANY && map_is(map, MAP_PORTABLE);
	size_t half = count / 2;
	struct part first = { .map = map, .keys = keys, .values = values, .count = count };
	struct part second = { .map = map,
			       .keys = first.keys + half * map->info.key_size,
			       .values = first.values + half * map->span,
			       .count = count - half };
	pthread_t thread;
	bool is_shared = by_batch && count >= FEWEST_TO_SHARE && map_is(map, MAP_BUCKETS) &&
			 !map_is(map, MAP_EVICTS) &&
			 thread_start_on_other_cpu(&thread, write_batch, &second);

	if (is_shared)
		first.count = half;
	if (by_batch)
		write_batch(&first);
	if (is_shared)
		pthread_join(thread, NULL);
	*done += first.written + second.written;
	return write_rest(&first, flags, done, err) ?:
		       is_shared		    ? write_rest(&second, flags, done, err) :
						      0;
}

int entries_delete(const struct map *map, const void *keys, size_t count, uint64_t *done,
		   struct error *err)
{
	bool by_batch = map_is(map, MAP_PORTABLE);

	for (size_t next = 0; next < count; next++) {
		const char *key = (const char *)keys + next * map->info.key_size;
		uint32_t left = count - next, deleted = left;
		int ret;

		if (by_batch && left > 1) {
			ret = bpf_map_delete_batch(map->fd, key, &deleted, NULL);
			by_batch = !ret || deleted < left;
			deleted = by_batch ? deleted : 0;
			*done += deleted;
			next += deleted;
			if (!ret || ret == -ENOENT)
				continue;
			key += (size_t)deleted * map->info.key_size;
		}
		ret = delete_one(map, key);
		/* An empty slot of a socket map gives EINVAL. */
		if (ret && ret != -ENOENT &&
		    !(ret == -EINVAL && map->info.type == BPF_MAP_TYPE_SOCKMAP))
			return fail_bpf(err, ret, "the kernel refused to delete from %s",
					map->name);
		*done += !ret;
	}
	return 0;
}

int entry_check_key(const struct map *map, const void *key, struct error *err)
{
	uint32_t first, longest = 8 * (map->info.key_size - sizeof(first));

	if (map->info.key_size < sizeof(first))
		return 0;
	memcpy(&first, key, sizeof(first));
	if (map_is(map, MAP_INDEXED) && first >= map->info.max_entries)
		return fail(err, -ERANGE, "the index %u does not fit in %s, which has %u entries",
			    first, map->name, map->info.max_entries);
	if (map->info.type == BPF_MAP_TYPE_LPM_TRIE && first > longest)
		return fail(err, -ERANGE, "the prefix length %u is more than the key's %u bits",
			    first, longest);
	return 0;
}

/*
 * Atomically changes the bits of MASK in one word. Array values are 8-byte aligned. The other bits
 * of the word may belong to fields that a program is writing.
 */
static void poke_word(uint64_t *word, uint64_t bits, uint64_t mask)
{
	uint64_t old = __atomic_load_n(word, __ATOMIC_RELAXED);

	while (!__atomic_compare_exchange_n(word, &old, (old & ~mask) | bits, false,
					    __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
		;
}

int entry_write_bits(const struct map *map, uint32_t index, const unsigned char *bytes,
		     const unsigned char *mask, struct error *err)
{
	size_t size = map->info.value_size, start = index * roundup(size, sizeof(uint64_t));
	size_t lead = start % (size_t)getpagesize();
	char *memory = mmap(NULL, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED, map->fd,
			    (off_t)(start - lead));

	if (memory == MAP_FAILED)
		return fail_sys(err, -errno, "cannot map %s into memory", map->name);
	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t word_bits = 0, word_mask = 0;

		memcpy(&word_bits, bytes + at, MIN(sizeof(word_bits), size - at));
		memcpy(&word_mask, mask + at, MIN(sizeof(word_mask), size - at));
		if (word_mask)
			poke_word((uint64_t *)(memory + lead + at), word_bits, word_mask);
	}
	munmap(memory, lead + size);
	return 0;
}
