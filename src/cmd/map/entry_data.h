/* The key and the value that a command was given, encoded for its map. */
#pragma once

#include "cmd/map/data.h"
#include "maps/store.h"

struct entry_data {
	struct patch key, value; /* a patch with no layout was not given */
	const char *keys_file;
	int object; /* the program or map that the value names, held open; or -1 */

	/* Set it before encoding, for a command that takes any, exist or noexist. */
	bool takes_flags;
	/*
	 * BPF_ANY, BPF_EXIST or BPF_NOEXIST if that word was parsed as part of DATA; otherwise -1.
	 */
	int flags;
};

#define ENTRY_DATA_INIT { .object = -1, .flags = -1 }

/* VALUE may be NULL. */
int entry_data_encode(struct entry_data *data, const struct typed_map *typed,
		      const struct data_words *key, const struct data_words *value,
		      struct error *err);

/* Adds the one key, or the file's keys, or the empty key of a map that has none. */
int entry_data_keys(const struct entry_data *data, struct entry_set *keys, struct error *err);

void entry_data_done(struct entry_data *data);

/* Marks the error as "key not found", which has its own exit status. */
static inline int mark_no_key(struct error *err, int code)
{
	err->no_key = true;
	return code;
}

/* Adds bpftool's form to the failure of an "update" or a "delete". CODE may be 0. */
int write_like_bpftool(const char *verb, int code, struct error *err);
