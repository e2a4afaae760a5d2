/* The overhead of the kernel's statistics: the time that they report for an empty program. */
#pragma once

#include "kernel/test_run.h"
#include "profile/overhead.h"

struct stats_calibration {
	bool also_cold; /* set by the caller; see cold.h */
	struct stats_series {
		struct empty empty;
		struct batches batches;
		struct overhead overhead;
	} xdp, other; /* XDP programs are called directly, most others indirectly */
};

#define STATS_CALIBRATION_INIT { .xdp.empty = EMPTY_INIT, .other.empty = EMPTY_INIT }

/* Measures the overhead for programs of this type, unless that has been done. */
int stats_calibrate(struct stats_calibration *calibration, uint32_t prog_type, struct error *err);

/* Adds one batch to each overhead that has been measured, since it changes with the CPU's speed. */
int stats_recalibrate(struct stats_calibration *calibration, struct error *err);

struct overhead stats_overhead(const struct stats_calibration *calibration, uint32_t prog_type);

/* What the statistics add to each run of any program, in ns; or 0 before any calibration. */
uint32_t stats_added_time(const struct stats_calibration *calibration);

void stats_calibration_close(struct stats_calibration *calibration);
