/*
 * Measuring for an export, period after period. Runs and time come from a census, which misses
 * nothing between periods. Counters need a profile, which holds its programs, so each period has
 * a new one, and programs can come and go between them.
 */
#pragma once

#include "base/watch.h"
#include "export/map_levels.h"
#include "export/prog_totals.h"

struct exporter {
	/* Set by the caller. */
	const struct selector *selectors; /* none for every program and map */
	size_t n_selectors;
	struct question question; /* with its metrics and duty */

	struct watch watch;
	struct census census;
	bool by_census;
	uint64_t start;	 /* of the period */
	uint64_t warned; /* a bit for each metric */
	struct prog_totals prog_totals;
	struct map_levels maps;
};

#define EXPORTER_INIT { .watch = WATCH_INIT, .census = CENSUS_INIT }

int exporter_open(struct exporter *exporter, struct error *err);

/* Measures for INTERVAL, or until the watch ends, and brings the ledger and the maps up to date. */
int exporter_measure(struct exporter *exporter, uint64_t interval, struct error *err);

void exporter_close(struct exporter *exporter);
