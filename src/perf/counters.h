/*
 * A set of events that count on every online CPU. Those that need hardware counters are packed, in
 * their order, into groups as large as each CPU has room for. The kernel multiplexes the groups. A
 * group is scheduled as a whole, so ratios between its events stay valid.
 */
#pragma once

#include "perf/event.h"

struct counter {
	const struct event *event;
	bool follows;	  /* keep it in one group with the counter before it */
	char *refusal;	  /* why no CPU counts it, or NULL */
	bool crowded_out; /* the event exists, but others' pinned events hold every counter */
};

enum role {
	ROLE_ABSENT,
	ROLE_LEADS,
	ROLE_JOINS,
};

struct counters {
	const struct pmus *pmus;
	VEC(struct counter) list;

	int n_cpus; /* one more than the highest online id */
	struct cpus online;
	unsigned char *roles; /* by CPU, then by counter */
	VEC(int) fds;	      /* by CPU, then by counter: the event and its witness, or -1 */
};

/* Finds by trial what each kind of CPU can count, and the groups. */
int counters_plan(struct counters *counters, struct error *err);

/*
 * Opens and enables the events, after closing any that were open. With WITNESSED, each event gets a
 * "witness": a clock event in its group, which advances only while the group is on the PMU.
 */
int counters_open(struct counters *counters, bool witnessed, struct error *err);

int counters_fd(const struct counters *counters, int cpu, size_t counter, bool witness);

/* True if both CPUs have the same kind of core, and therefore the same groups. */
bool counters_alike(const struct counters *counters, int cpu, int other);

/* True if CPU is the first online CPU with its kind of core. */
bool counters_first_of_kind(const struct counters *counters, int cpu);

void counters_done(struct counters *counters);
