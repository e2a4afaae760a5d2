/* The programs' loads, added up by owner or by unit. */
#pragma once

#include <math.h>

#include "top/prog_monitor.h"

struct prog_group {
	const char *owner, *unit; /* NULL if unknown; they belong to the monitor */
	size_t count;
	struct monitored_prog sum; /* its id is that of the busiest program */
	double busiest;		   /* that program's share of a CPU */
};

#define PROG_GROUP_INIT                      \
	{                                    \
		.sum.load = {                \
			.runs_per_sec = NAN, \
			.ns_per_run = NAN,   \
			.cpu_percent = NAN,  \
			.kernel_missed = NAN \
		}                            \
	}

struct prog_groups {
	struct prog_group *at;
	size_t len, cap;
};

void prog_group_add(struct prog_group *group, const struct monitored_prog *prog);

/* There is a group for each unit, or with BY_OWNER for each owner in each unit. */
void prog_groups_make(struct prog_groups *groups, const struct prog_monitor *monitor,
		      bool by_owner);
