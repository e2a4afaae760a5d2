/* The arguments that say how to set up an object file before it is measured. */
#pragma once

#include "cli/params.h"
#include "object/setup.h"

struct setup_args {
	struct prog_type type;
	struct variable_settings variables;
	struct restores restores;
	const char *folder;
};

extern const struct param_type param_prog_type; /* struct prog_type */
extern const struct param_type param_variable;	/* struct variable_settings */
extern const struct param_type param_restore;	/* struct restores */

/* For a struct args that has a struct setup_args called "setup". */
#define SETUP_PARAMS                                                                              \
	PARAM("type", param_prog_type, setup.type, 0, "the type, for a section that names none"), \
		PARAM("var", param_variable, setup.variables, REPEATS,                            \
		      "set a global variable or constant"),                                       \
		PARAM("restore", param_restore, setup.restores, REPEATS,                          \
		      "fill a map from a snapshot or a live map"),                                \
		PARAM("maps", param_path, setup.folder, 0,                                        \
		      "restore a folder of snapshots, by name", .syntax = "FOLDER")

bool setup_is_given(const struct setup_args *args);

/* Fills SETUP, which gives the object private maps. SETUP borrows ARGS and SOURCES. */
int setup_from_args(struct object_setup *setup, struct map_sources *sources,
		    const struct setup_args *args, struct error *err);
