/* What has been observed of each program since an export began. Nothing in it goes down. */
#pragma once

#include "profile/census.h"
#include "profile/report.h"

struct total {
	double value;
	bool known;
	bool estimate; /* some of it is */
};

struct account {
	uint64_t id;
	uint32_t type;
	char *name;
	bool disturbed; /* in the last period */
	unsigned int blind_spots;
	struct total runs, seconds, observed;
	struct total events[MAX_METRICS + 1]; /* by the metric's index */
};

struct ledger {
	struct account *at; /* by id */
	size_t len, cap;
};

/* Adds the census's last period. */
void ledger_add_census(struct ledger *ledger, const struct census *census);
void ledger_add_report(struct ledger *ledger, const struct report *report);

/* Drops the programs that are not among IDS, which are in ascending order. */
void ledger_keep(struct ledger *ledger, const struct ids *ids);

void ledger_free(struct ledger *ledger);
