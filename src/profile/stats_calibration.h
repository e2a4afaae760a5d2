/* What the kernel's statistics read for an empty program. */
#pragma once

#include "kernel/run_stats.h"
#include "kernel/test_run.h"
#include "profile/tally.h"

struct stats_calibration {
	struct stats_series {
		struct empty empty;
		struct batches batches;
		struct overhead overhead;
	} xdp, other;
};

#define STATS_CALIBRATION_INIT { .xdp.empty = EMPTY_INIT, .other.empty = EMPTY_INIT }

/* From now on, programs of this type are calibrated for. */
int stats_calibration_include(struct stats_calibration *calibration, uint32_t prog_type,
			      struct error *err);

bool stats_calibration_has(const struct stats_calibration *calibration, uint32_t prog_type);

/* For these two the statistics must be on. The second adds one batch to what the first measured. */
int stats_calibrate(struct stats_calibration *calibration, struct error *err);
int stats_recalibrate(struct stats_calibration *calibration, struct error *err);

struct overhead stats_overhead(const struct stats_calibration *calibration, uint32_t prog_type);

/* What the kernel has COUNTED, as the sums of the metric time. */
struct sums stats_sums(const struct stats_calibration *calibration, uint32_t prog_type,
		       const struct run_stats *counted);

void stats_calibration_close(struct stats_calibration *calibration);
