/* From a target's tally to its part of a report: figures, and the reasons for the missing ones. */
#pragma once

#include "profile/method_set.h"
#include "profile/report.h"

/* It may add empty bins to TALLY. */
void report_add(struct report *report, const struct method_set *set, const struct target *target,
		struct tally *tally, uint64_t observed_ns);
