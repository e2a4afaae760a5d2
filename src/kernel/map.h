/* Opening maps, and the properties of each map type. For entries, see cursor.h and entry.h. */
#pragma once

#include <bpf/bpf.h>

#include "kernel/object.h"
#include "kernel/type_names.h"

extern const struct object_kind map_kind;

struct map {
	int fd;
	struct bpf_map_info info;
	char name[48];	 /* for messages: "rules (id 7)" */
	uint32_t n_cpus; /* possible CPUs for a per-CPU map; otherwise 0 */
	size_t span;	 /* bytes in one entry's value, for all CPUs together */
	bool has_lock;	 /* the value has a bpf_spin_lock; set by code that knows its type */
};

#define MAP_INIT { .fd = -1 }

enum map_trait {
	MAP_WALKABLE = 1 << 0,
	MAP_PORTABLE = 1 << 1,	  /* a value that was read can be written back, anywhere */
	MAP_BUCKETS = 1 << 2,	  /* batch reads go by hash bucket, and so never start over */
	MAP_INDEXED = 1 << 3,	  /* keys count from 0 to max_entries */
	MAP_ALWAYS_FULL = 1 << 4, /* every index has an entry, and none can be deleted */
	MAP_PER_CPU = 1 << 5,
	MAP_EVICTS = 1 << 6,
	MAP_OF_PROGS = 1 << 7, /* this and the next: read as ids, written as descriptors */
	MAP_OF_MAPS = 1 << 8,
	MAP_POPS = 1 << 9,
	MAP_WALK_SKIPS = 1 << 10, /* a change during a walk can make the kernel skip other keys */
};

/* Takes ownership of FD. A negative FD is the error from opening it, and is returned unchanged. */
int map_adopt(struct map *map, int fd, struct error *err);
void map_close(struct map *map);

int map_read_info(int fd, struct bpf_map_info *info);
bool map_is(const struct map *map, unsigned int any_of);
bool map_is_frozen(const struct map *map);

const char *map_type_name(uint32_t type);

/* The first type that starts with NAME, as bpftool takes it, or -ENOENT. */
int map_type_by_name(const char *name);

int map_check_writable(const struct map *map, struct error *err);
int map_check_walkable(const struct map *map, struct error *err);

/* For every read and write of a value, so that it is done under the value's spin lock. */
static inline uint64_t map_lock_flag(const struct map *map)
{
	return map->has_lock ? BPF_F_LOCK : 0;
}
