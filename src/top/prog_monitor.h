/* Each program's load, with its history and its owner, from a profile's reports. */
#pragma once

#include "profile/report.h"

#define LOAD_HISTORY 160

/* An unknown value is NAN. CPU_PERCENT is a share of one CPU. */
struct prog_load {
	double runs_per_sec, ns_per_run, cpu_percent;
	double kernel_missed; /* runs that the kernel skipped in the period */
};

struct monitored_prog {
	uint64_t id;
	uint32_t type;
	char *name;

	/* In the last period. */
	struct prog_load load;
	unsigned int blind_spots;
	bool disturbed;
	bool estimate; /* its share of a CPU includes callbacks, from samples */

	struct prog_load *history; /* a ring of LOAD_HISTORY */
	size_t periods;
};

struct prog_monitor {
	VEC(struct monitored_prog) progs; /* by id */
	double timestamp;
	struct ownerships owners;
};

/* REPORT comes from a profile that follows programs. */
int prog_monitor_update(struct prog_monitor *monitor, const struct report *report,
			struct error *err);

/* Returns NULL if the monitor has no program with this id. */
struct monitored_prog *prog_monitor_find(const struct prog_monitor *monitor, uint64_t id);

void prog_monitor_done(struct prog_monitor *monitor);
