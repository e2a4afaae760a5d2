/* A profile's report, in its three forms. */
#pragma once

#include "print/out.h"
#include "profile/report.h"

/* PERIODIC adds the time of each period. */
void out_profile_json(struct out *out, const struct report *report, bool periodic);

/* bpftool's block of raw totals, then the program's own cost. */
void out_profile_blocks(struct out *out, const struct report *report);

/* A row for each program and metric, for a stream of periods. */
void out_profile_rows(struct out *out, const struct report *report, bool with_heading);

/* The name of a section's return value, or NULL. */
const char *section_retval_name(const struct report *report, const struct section *section);
