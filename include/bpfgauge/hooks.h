/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Host hooks are functions in a BPF source file that "bpfgauge record" runs in user space.
 *
 *	SEC("perfhook:record_start") void start(void *ctx) { ... }
 *	SEC("perfhook:record_end") void end(void *ctx) { ... }
 *
 * CTX is the hook's argument, and MAP the address of one of the file's maps. Each call returns 0 or
 * a negative errno. In a per-CPU map, a value has a slot for each possible CPU, of its size rounded
 * up to 8. sysconf(_SC_NPROCESSORS_CONF) gives their number. See bpfgauge-record(8).
 */
#ifndef BPFGAUGE_HOOKS_H
#define BPFGAUGE_HOOKS_H

/* FLAGS is BPF_ANY, BPF_EXIST or BPF_NOEXIST. */
int perf_map_update_elem(void *ctx, const void *map, const void *key, const void *value,
			 unsigned long flags);

int perf_map_lookup_elem(void *ctx, const void *map, const void *key, void *value);

/* If KEY is NULL, gets the first key. Returns -ENOENT after the last key. */
int perf_map_get_next_key(void *ctx, const void *map, const void *key, void *next_key);

/* Pins the map at PATH, in bpffs, so that it still exists after the recording. */
int perf_map_pin(void *ctx, const void *map, const char *path);

#endif
