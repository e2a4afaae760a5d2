/*
 * The one way from an object file to loaded programs, for every command that loads one.
 *
 * object_file_open() (object_file.h) reads the file. object_set_up() then applies what the user
 * asked for: the programs' type, variables, and maps to reuse. object_load() loads it into the
 * kernel, and fills its maps (map_sources.h). The struct object_file owns everything, until
 * object_file_close().
 *
 * In this directory an object is a compiled file. In kernel/, it is a loaded program, map or link.
 */
#pragma once

#include "object/map_sources.h"

/* What the user wrote as "file PATH [name NAME]". */
struct object_spec {
	const char *path;
	const char *name; /* of one program, or NULL for all */
};

struct prog_type {
	bool given;
	enum bpf_prog_type type;
	enum bpf_attach_type attach_type;
};

/* An existing map, to use instead of one of the object's. */
struct replacement {
	const char *name; /* NULL if by index */
	uint32_t index;
	struct selector map;
};

struct replacements {
	struct replacement *at;
	size_t len, cap;
};

struct variable_setting {
	const char *name, *word;
	const char *as_typed; /* for messages */
};

struct variable_settings {
	struct variable_setting *at;
	size_t len, cap;
};

/* A zeroed struct loads the object unchanged. */
struct object_setup {
	struct prog_type type;
	bool keeps_known_types; /* among several programs, TYPE is only for those that have none */
	const char *if_untyped; /* the hint for a section that names no program type */
	unsigned int device;	/* to offload to, or 0 */
	unsigned int metadata_device; /* whose driver gives XDP programs their metadata, or 0 */
	struct replacements replacements;
	struct variable_settings variables;
	struct map_sources *sources; /* may be NULL */
	bool private_maps;	     /* ignore pinning by name, so that no map is shared */
	struct program_loader loader;
};

int object_set_up(struct object_file *file, const struct object_setup *setup, struct error *err);

/*
 * Call this between object_set_up() and object_load(). It finds the program called NAME, or the
 * only program if NAME is NULL. Programs that it cannot tail-call are then not loaded.
 */
int object_choose_program(struct object_file *file, const char *name, struct bpf_program **chosen,
			  struct error *err);

/* PINNING is as for object_file_load(). */
int object_load(struct object_file *file, const struct object_setup *setup, struct pinning *pinning,
		struct error *err);

/* Calls map_sources_check() for one or two objects that have been loaded, and closed again. */
int objects_check_sources(const struct object_spec *specs, size_t count,
			  const struct object_setup *setup, struct error *err);

/*
 * Instead of object_load(): loads another copy of the code of LOADED, which was opened from the
 * same file and set up in the same way. The copy uses the maps of LOADED, with whatever they hold.
 */
int object_load_sharing(struct object_file *file, const struct object_file *loaded,
			struct error *err);
