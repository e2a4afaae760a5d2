/* Compiles a source file with clang. All output is kept in memory files. */
#pragma once

#include "base/split.h"

enum hook {
	HOOK_START,
	HOOK_END,
	N_HOOKS
};

extern const char *const hook_names[N_HOOKS];

/* The library of hooks has an array of these, named HOST_TABLE, which ends with a null name. */
#define HOST_TABLE "bpfgauge_host_table"
struct host_symbol {
	const char *name; /* a map's, a variable's, or one of hook_names after "perfhook:" */
	void *address;
	unsigned long size;
};

struct source_file {
	const char *path;
	const struct strings *flags; /* the user's */
	bool has_hooks;		     /* set by compile_programs() */
};

/* Returns a descriptor of the BPF object. clang's messages go to stderr. */
int compile_programs(struct source_file *source, struct error *err);

/*
 * Compiles the host hooks, and returns a descriptor of the shared library. Its HOST_TABLE lists the
 * hooks, and the maps and variables in NAMES that they use.
 */
int compile_hooks(const struct source_file *source, const struct strings *names, struct error *err);
