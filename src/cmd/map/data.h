/*
 * A map whose entries a command reads or writes, and DATA, as arguments. How many words DATA takes
 * depends on the map, so a command that has DATA puts its struct map_arg first in its arguments.
 */
#pragma once

#include "cli/command.h"
#include "maps/store.h"

struct map_arg {
	struct selector selector;
	struct typed_map *typed;
};

/* Opens the map, unless parsing has. It stays open until the arguments are released. */
int map_arg_open(const struct map_arg *arg, struct error *err);
int map_arg_open_to_write(const struct map_arg *arg, struct error *err);

/* A patch with no layout was not given. */
struct key_arg {
	struct patch key;
	const char *file;
};

struct value_arg {
	struct patch value;
	int object; /* the program or map that the value names, held open */
};

extern const struct param_type param_map_arg;	/* struct map_arg */
extern const struct param_type param_key;	/* struct key_arg */
extern const struct param_type param_keys_file; /* struct key_arg */
extern const struct param_type param_value;	/* struct value_arg */

/* The one key, or the file's, or the empty key of a map that has none. */
int key_arg_read(const struct key_arg *arg, struct entry_set *keys, struct error *err);

/* Marks a failure as one for a key that is absent. */
static inline int for_no_key(struct error *err, int code)
{
	err->no_key = true;
	return code;
}
