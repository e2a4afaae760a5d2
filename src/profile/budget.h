/*
 * Holding the cost of measuring to a share of one CPU. Credit grows at that share of the time, and
 * each cost is taken from it. A window stays open while there is credit. It reads no clock, and all
 * times are in ns.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct budget {
	double share; /* of one CPU; 0 for no budget */
	double cycle; /* the usual time from one window to the next */
	double credit;
	double window_cost; /* the CPUs that an open window takes, as last seen */
	uint64_t started_at, updated_at;
};

/* INTERVAL is as in struct profile_opts. The budget starts with no credit. */
void budget_init(struct budget *budget, double share, uint64_t interval, uint64_t now);

/* Gives the budget the most credit that it can hold. */
void budget_fill(struct budget *budget);

/* SPAN is the time in a window that caused this COST, or 0 if it is our own CPU time. */
void budget_charge(struct budget *budget, double cost, uint64_t span, uint64_t now);

bool budget_has_credit(const struct budget *budget);

/* For how long a window may stay open before the next check, which takes CHECK_TIME. */
double budget_window(const struct budget *budget, uint64_t check_time);

/* How long to wait before the next window. Closing and opening one takes SWITCH_TIME of CPU. */
double budget_pause(const struct budget *budget, uint64_t switch_time);
