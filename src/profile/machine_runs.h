/* The runs of all programs on the machine, which the kernel's statistics slow while they are on. */
#pragma once

#include "kernel/object.h"

/* All zeroes is ready to use. Times are in ns. */
struct machine_runs {
	VEC(struct run_mark {
		uint64_t id;
		uint64_t runs;
	}) marks;
	bool marked;	    /* at the start of the span that is being counted */
	uint64_t scan_time; /* how long it takes to read every program */
	uint64_t next_scan;
	double runs_per_ns;
};

/* A window opens. Unless ALWAYS is set, some windows are not counted, to save CPU time. */
int machine_runs_start(struct machine_runs *machine, bool always, struct error *err);

/* The runs in the SPAN since the start, or since the last call. Without a count, it estimates. */
int machine_runs_take(struct machine_runs *machine, uint64_t span, double *runs, struct error *err);

void machine_runs_done(struct machine_runs *machine);
