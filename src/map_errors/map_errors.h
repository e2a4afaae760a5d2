/*
 * "map errors": the updates of maps that fail, and the entries that LRU maps evict.
 *
 * failure_probes.h puts fexit probes on the kernel's own update functions, so no program is
 * changed. They count each failure by map, error and call chain, and failures.h turns the chains
 * into programs and lines. Under a budget, the probes are attached only in windows. For the maps
 * that the probes cannot see, the entries are counted at the end, to find those that are full.
 * output.h prints it all.
 *
 * Start from MAP_ERRORS_INIT, set the first fields, and call map_errors_run().
 */
#pragma once

#include "base/watch.h"
#include "map_errors/failures.h"
#include "maps/map_levels.h"
#include "profile/budget.h"

struct map_errors {
	const struct selector *selectors; /* none for all maps */
	size_t n_selectors;
	uint64_t duration;    /* or 0 */
	double share;	      /* of one CPU that measuring may cost, or 0 */
	char *const *command; /* may be NULL */
	bool stdout_is_ours;

	struct watch watch;
	struct ids maps; /* those selected, with their inner maps */
	struct probe_plan plan;
	struct budget budget;
	double call_ns; /* what a probe adds to an update, if there is a budget */

	struct failures failures;
	struct map_levels unseen; /* the maps whose failures the probes do not all see */
	char *no_probes;	  /* why there were none, or NULL */
	uint64_t missed;	  /* calls that the probes skipped, and failures that they lost */
	uint64_t watched_ns, total_ns;
};

#define MAP_ERRORS_INIT { .watch = WATCH_INIT }

int map_errors_run(struct map_errors *errors, struct error *err);
void map_errors_close(struct map_errors *errors);
