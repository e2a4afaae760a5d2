/*
 * Finds how much one or two objects slow a command, by timing it with and without them.
 *
 * A round runs the command once in each condition, in shuffled order: with nothing attached, and
 * for each object with empty programs on its hooks and with its own programs. Every run has a new
 * copy of the object (object/attached.h). slowdown.h turns the rounds into figures.
 *
 * Start from WORKLOAD_INIT and set the inputs. Then call workload_measure() and workload_close().
 */
#pragma once

#include "attach/private_cgroup.h"
#include "base/split.h"
#include "base/watch.h"
#include "bench/slowdown.h"
#include "bench/target.h"

struct workload {
	/* Set by the caller. */
	const struct bench_target_spec *specs[2];
	size_t count;
	const struct object_setup *setup;
	char *const *command;
	double resolution; /* see verdict.h */

	struct workload_object {
		char *name;		 /* of its only program, or else of the object */
		struct strings programs; /* those that were attached */
		double runs;		 /* of those programs, in one run of the command */
		bool runs_estimated;	 /* other tasks' runs have been subtracted */
	} objects[2];
	struct command_rounds rounds;
	struct slowdowns slowdowns;
	bool statistics_were_on; /* someone else's, during a timed run */

	struct watch watch;
	struct private_cgroup cgroup;
};

#define WORKLOAD_INIT { .watch = WATCH_INIT, .cgroup = PRIVATE_CGROUP_INIT }

/*
 * Repeats rounds until the figures are precise enough, or for LIMIT ns, but at least a few times. A
 * signal ends it early, with the rounds that are complete.
 */
int workload_measure(struct workload *workload, uint64_t limit, struct error *err);

void workload_close(struct workload *workload);
