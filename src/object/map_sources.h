/*
 * The contents that an object's maps get: from snapshots, from live maps, or from a folder of
 * snapshots. Each source is read once and kept in memory, so every load of every object gets the
 * same entries, and gets them quickly.
 */
#pragma once

#include "kernel/object.h"
#include "object/object_file.h"

/* What the user asked for with "restore". */
struct restores {
	struct restore {
		const char *map, *path;
		struct selector live; /* if PATH is NULL */
	} *at;
	size_t len, cap;
};

struct map_sources {
	struct map_source {
		char *map, *path;
		struct selector live;
		bool from_folder;
		bool is_variables; /* a snapshot of a data section, from the folder */
		bool used;	   /* by any object so far */
		VEC(struct map_contents *) contents; /* one for each layout that it was read as */
	} *at;
	size_t len, cap;
};

/* FOLDER may be NULL. A map that is in RESTORES is not taken from it. */
int map_sources_open(struct map_sources *sources, const struct restores *restores,
		     const char *folder, struct error *err);

/* Before loading: gives each variable the value that the folder has for its name. */
int map_sources_set_variables(struct map_sources *sources, const struct object_file *file,
			      struct error *err);

/* After loading. Sources for maps that the object lacks are skipped. */
int map_sources_fill(struct map_sources *sources, const struct object_file *file,
		     struct error *err);

/*
 * Call this once the objects have been loaded. It fails if neither has a map that "restore" named,
 * and warns of sources that only one of them got, or none. SECOND may be NULL. The file of a
 * program that was loaded already has no object.
 */
int map_sources_check(const struct map_sources *sources, const struct object_file *first,
		      const struct object_file *second, struct error *err);

void map_sources_close(struct map_sources *sources);
