/* The probes' own cost, measured on an empty program, once for each kind of CPU. */
#pragma once

#include "profile/probe.h"

/* The arrays have PROBE_READINGS elements for each CPU id. */
struct probe_calibration {
	struct overhead *overhead;
	uint64_t *typical; /* of a run that no interrupt came into */
	bool with_stats;   /* the kernel's statistics were on, which makes probes dearer */

	/* Still attached: the kernel's work to take it down would interrupt the first runs. */
	struct probe probe;
};

int probe_calibrate(struct probe_calibration *calibration, const struct probe_template *template,
		    struct empty *empty, uint32_t btf_type, struct error *err);
void probe_calibration_done(struct probe_calibration *calibration);
