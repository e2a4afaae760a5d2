/*
 * A folder with a snapshot of each of a program's maps, as MAP_NAME.jsonl. A data section, which
 * holds global variables, is the only kind of map that has a dot in its name.
 */
#pragma once

#include "kernel/prog.h"

/*
 * Saves the maps of PROG, and of the programs that it can reach by tail calls. Maps that cannot be
 * restored, such as ring buffers, are left out with a note. The folder is created if it is missing.
 */
int folder_snapshots_save(const char *folder, const struct prog *prog, struct error *err);

struct folder_snapshots {
	struct folder_snapshot {
		char *map, *path;
		bool is_variables;
	} *at;
	size_t len, cap;
};

/* Lists the files that end in .jsonl or .jsonl.gz. A folder that has none is an error. */
int folder_snapshots_find(struct folder_snapshots *snapshots, const char *folder,
			  struct error *err);
void folder_snapshots_done(struct folder_snapshots *snapshots);

/* True if SAVED is the map's NAME, or as much of it as the kernel keeps. */
bool folder_name_matches(const char *saved, const char *name);
