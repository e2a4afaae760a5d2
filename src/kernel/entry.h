/* Writing and deleting entries. Keys and values lie in two packed arrays. */
#pragma once

#include "kernel/map.h"

/*
 * FLAGS is BPF_ANY, BPF_EXIST or BPF_NOEXIST. The keys must differ, since they may be written in
 * any order. It stops when the kernel rejects one, and adds the number of entries written to *DONE.
 */
int entries_write(const struct map *map, const void *keys, const void *values, size_t count,
		  uint64_t flags, uint64_t *done, struct error *err);

/* Passes over keys that are absent, and adds the number that it deleted to *DONE. */
int entries_delete(const struct map *map, const void *keys, size_t count, uint64_t *done,
		   struct error *err);

/* Refuses a key that a map of this type and size can never hold. */
int entry_check_key(const struct map *map, const void *key, struct error *err);

/*
 * Sets only the bits of MASK in an array's value, through mmap(), so that programs can keep writing
 * the other bits.
 */
int entry_write_bits(const struct map *map, uint32_t index, const unsigned char *bytes,
		     const unsigned char *mask, struct error *err);
