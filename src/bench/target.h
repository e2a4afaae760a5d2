/*
 * A program under benchmark: one that is loaded, or one from an object, which can be loaded anew.
 */
#pragma once

#include "kernel/dispatcher.h"
#include "kernel/test_run.h"
#include "object/setup.h"

struct bench_target_spec {
	struct selector prog;
	const char *path, *name; /* instead of PROG; NAME may be NULL */
};

struct bench_target {
	const struct bench_target_spec *spec;
	struct object_file file;
	struct prog prog;
	struct empty empty; /* of the same type */
	struct dispatcher_entry prog_entry, empty_entry;
	bool outside_dispatcher; /* it could not join */
};

#define BENCH_TARGET_INIT                      \
	{ .prog = PROG_INIT,                   \
	  .empty = EMPTY_INIT,                 \
	  .prog_entry = DISPATCHER_ENTRY_INIT, \
	  .empty_entry = DISPATCHER_ENTRY_INIT }

enum reload {
	RELOAD_ALL,
	RELOAD_CODE, /* the new copy takes over the maps of the present one */
};

/* Loads or reloads the target. One that was loaded already gets only a new empty program. */
int bench_target_load(struct bench_target *target, const struct object_setup *setup,
		      enum reload what, struct error *err);

/*
 * Adds an XDP target and its empty program to the XDP dispatcher, so that the kernel calls them as
 * it calls an attached program.
 */
void bench_target_join_dispatcher(struct bench_target *target);

void bench_target_close(struct bench_target *target);
