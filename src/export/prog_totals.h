/* What has been observed of each program since an export began. Nothing in it goes down. */
#pragma once

#include "profile/report.h"

struct total {
	double value;
	bool known;
	bool estimate; /* part of the value was estimated from samples */
};

struct prog_total {
	uint64_t id;
	uint32_t type;
	char *name;
	bool disturbed; /* in the last period */
	unsigned int blind_spots;
	struct total runs, seconds, observed, missed;
	uint32_t verified_insns;	      /* 0 if the kernel does not tell */
	struct total events[MAX_METRICS + 1]; /* by the metric's index */
};

struct prog_totals {
	struct prog_total *at; /* by id */
	size_t len, cap;
};

void prog_totals_add_report(struct prog_totals *prog_totals, const struct report *report);

/* Drops the programs that are not among IDS, which are in ascending order. */
void prog_totals_keep(struct prog_totals *prog_totals, const struct ids *ids);

void prog_totals_done(struct prog_totals *prog_totals);
