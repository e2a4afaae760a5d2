/* Snapshots of a map, in JSON Lines. docs/snapshots.md specifies the format. */
#pragma once

#include "maps/entry_set.h"
#include "maps/text_reader.h"

#define SNAPSHOT_FORMAT "bpfgauge-map-snapshot"
#define SNAPSHOT_VERSION 1

/* WHERE may be NULL. A PATH of "-" is standard output. */
int snapshot_save(const struct typed_map *typed, const char *where, const char *path,
		  struct progress *progress, struct error *err);

/* Checks the whole file, and then writes its entries as store_entries() does. EDITS may be NULL. */
int snapshot_restore(const struct typed_map *typed, const char *path, bool replace,
		     const struct field_edits *edits, struct progress *progress, struct error *err);

/*
 * Reads a snapshot for a private map, the destination of ENTRIES. It may be from a machine with
 * another number of CPUs: their values are then left out, or repeated.
 */
int snapshot_read_for_test(const char *path, struct entry_set *entries, struct error *err);

struct snapshot {
	struct text_reader input;
	bool has_header;
	struct schema schema; /* from the header */

	/* The first JSON object, if it is an entry and not a header. */
	const char *pending;
	size_t pending_size;
};

/* Opens the file, and reads its header if it has one. */
int snapshot_open(struct snapshot *snapshot, const char *path, struct error *err);

/* Reads the entries into ENTRIES, converting them to its layout by field name. */
int snapshot_read(struct snapshot *snapshot, struct entry_set *entries, struct error *err);

void snapshot_close(struct snapshot *snapshot);
