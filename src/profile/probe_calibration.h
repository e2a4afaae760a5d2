/* The probes' own cost, measured on an empty program, once for each kind of CPU. */
#pragma once

#include "profile/probe.h"

/* The arrays have PROBE_READINGS elements for each CPU id. */
struct probe_calibration {
	struct overhead *overhead;
	uint64_t *typical; /* the overhead of a run that was not interrupted */
	bool with_stats;   /* the kernel's statistics were on, which makes probes more expensive */

	/*
	 * This probe stays attached after calibration, because the kernel's work to detach it would
	 * interrupt the target's first runs.
	 */
	struct probe probe;
};

int probe_calibrate(struct probe_calibration *calibration, const struct probe_template *template,
		    struct empty *empty, uint32_t btf_type, bool also_cold, struct error *err);
void probe_calibration_done(struct probe_calibration *calibration);
