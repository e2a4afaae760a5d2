/* The forms of a report. */
#pragma once

#include "print/out.h"
#include "profile/report.h"

/* PERIODIC adds the time of each period. */
void report_print_json(struct out *out, const struct report *report, bool periodic);

/* bpftool's block of raw totals, then the program's own cost. */
void report_print_blocks(struct out *out, const struct report *report);

/* A row for each program and metric, for a stream of periods. */
void report_print_rows(struct out *out, const struct report *report, bool with_heading);

/* One table for several programs or tasks, the most expensive first. */
void report_print_table(struct out *out, const struct report *report);
