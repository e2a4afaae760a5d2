/*
 * The writes of one command to one map. From the first one on, SIGINT and SIGTERM stop the command
 * between batches, and any failure says what is in the map and how to finish.
 */
#pragma once

#include "base/progress.h"
#include "kernel/map.h"

struct map_writer {
	const struct map *map;
	struct progress *progress;    /* may be NULL */
	uint64_t to_remove, to_write; /* 0 if none, or if it is not known */
	bool only_removes;
	uint64_t removed, written;
};

/* FLAGS is BPF_ANY, BPF_EXIST or BPF_NOEXIST. */
int map_writer_write(struct map_writer *writer, const void *keys, const void *values, size_t count,
		     uint64_t flags, struct error *err);

/* Deletes the keys, or in an array zeroes their values. Keys that are absent are not counted. */
int map_writer_remove(struct map_writer *writer, const void *keys, size_t count, struct error *err);

/* Fails if a signal has arrived. It is for callers that have their own write loop. */
int map_writer_check_signals(struct error *err);

/* Adds the state of the map to the failure CODE, and returns CODE. */
int map_writer_stopped(const struct map_writer *writer, int code, struct error *err);
