/*
 * The runs that the kernel skipped: because a tracing program was running on that CPU already, or
 * because a kprobe did not fire. The kernel counts them all the time, also between our windows.
 */
#pragma once

#include "profile/targets.h"

/* Sets each target's kernel_missed to the number since the last call. */
int missed_runs_update(struct targets *targets, struct error *err);
