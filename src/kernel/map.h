/* Maps, as objects. Their entries are for cursor.h and entry.h. */
#pragma once

#include <bpf/bpf.h>

#include "kernel/object.h"

extern const struct object_kind map_kind;

struct map {
	int fd;
	struct bpf_map_info info;
	char name[48];	 /* for messages: "rules (id 7)" */
	uint32_t n_cpus; /* possible; 0 unless each has a value of its own */
	size_t span;	 /* of all of an entry's values */
	bool has_lock;	 /* set by whoever knows the value's type */
};

#define MAP_INIT { .fd = -1 }

enum map_trait {
	MAP_WALKABLE = 1 << 0,
	MAP_PORTABLE = 1 << 1,	  /* a value that was read can be written back, anywhere */
	MAP_BUCKETS = 1 << 2,	  /* batch reads go by hash bucket, and so never start over */
	MAP_INDEXED = 1 << 3,	  /* keys count from 0 to max_entries */
	MAP_ALWAYS_FULL = 1 << 4, /* and entries cannot be deleted */
	MAP_PER_CPU = 1 << 5,
	MAP_EVICTS = 1 << 6,
	MAP_OF_PROGS = 1 << 7, /* these two read as ids, and are written as descriptors */
	MAP_OF_MAPS = 1 << 8,
	MAP_POPS = 1 << 9,
};

/* Takes FD over. A negative one is the failure of the call that should have opened it. */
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
