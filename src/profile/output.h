/* Printing a profile's reports. */
#pragma once

#include "print/out.h"
#include "profile/report.h"

struct report_printer {
	struct out *out;
	bool periodic;	 /* there is a report for each interval */
	bool incomplete; /* at least one report so far was incomplete */
	bool started, explained_range, suggested_budget;
	struct ownerships owners; /* the caller updates them */
	struct ids warned;	  /* the programs whose notes have been given */
};

/* Prints the report in the form that was asked for, and its notes as warnings. */
int report_print(struct report_printer *printer, const struct report *report, struct error *err);

void report_printer_done(struct report_printer *printer);
