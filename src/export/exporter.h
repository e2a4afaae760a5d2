/*
 * "export": the programs' costs and the maps' sizes, for Prometheus.
 *
 * Each period, the exporter reads a profile and adds the report to totals that only rise
 * (prog_totals.h). It then updates the maps' sizes (map_levels.h), and prometheus.h prints both.
 *
 * Runs and time come from one profile that follows the programs, so nothing is missed between
 * periods. Counters need probes, which keep a program loaded. So with counters each period has a
 * new profile, and programs can come and go between two periods.
 */
#pragma once

#include "export/prog_totals.h"
#include "maps/map_levels.h"
#include "profile/profile.h"

struct exporter {
	struct profile_opts opts;
	struct profile *profile;
	struct watch watch;
	uint64_t start;	 /* of the period, on now_ns()'s clock */
	uint64_t warned; /* a bit for each metric that was reported as unavailable */
	struct prog_totals prog_totals;
	struct map_levels maps;
	struct ownerships owners;
};

#define EXPORTER_INIT { .watch = WATCH_INIT, .owners.with_maps = true }

/* The caller sets the selectors, the metrics, the duty or budget, and the interval in OPTS. */
int exporter_open(struct exporter *exporter, const struct profile_opts *opts, struct error *err);

/* Measures for one interval, or until the watch ends, and updates the totals and the maps. */
int exporter_measure(struct exporter *exporter, struct error *err);

void exporter_close(struct exporter *exporter);
