/* The code that runs in the child process for a file's host hooks. */
#pragma once

#include "object/variables.h"
#include "record/compile.h"

/* What hooks get as their argument. */
struct hook_host {
	const struct object_file *file;
	bool no_mount;
	const struct host_symbol *symbols;

	/* The hooks have their own copy of each variable. */
	struct variables variables;
	VEC(struct last_seen) seen;
};

/* Call this before any term changes the object's variables. */
void hook_host_init(struct hook_host *host, const struct object_file *file, bool no_mount);
void hook_host_done(struct hook_host *host);

/* Appends the names that the hooks may use: the maps' and the variables'. */
void hook_host_names(const struct hook_host *host, struct strings *names);

int hook_host_load(struct hook_host *host, int library, struct error *err);

/*
 * Runs the functions in HOOK's section. Global variables are copied from the kernel first, and
 * changes are copied back afterwards.
 */
int hook_host_run(struct hook_host *host, enum hook hook, struct error *err);
