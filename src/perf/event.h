/* A perf event, and opening it on a CPU. */
#pragma once

#include <linux/perf_event.h>

#include "perf/pmu.h"

/* As many kinds of core as a CPU may have. */
#define EVENT_MAX_CODES 4

struct event_code {
	const struct pmu *pmu; /* NULL if the kernel picks it by the type */
	uint32_t type;
	uint64_t config[3];
};

struct event {
	char generic[32]; /* perf's first name for it, if it is a generic event */
	struct event_code codes[EVENT_MAX_CODES];
	size_t n_codes;
	bool exclude_user, exclude_kernel;
};

/* Does it take one of a CPU's few hardware counters? */
bool event_needs_counter(const struct event *event);

/* Fills in what selects the event on CPU. Returns false if that CPU has no such event. */
bool event_attr(const struct event *event, const struct pmus *pmus, int cpu,
		struct perf_event_attr *attr);

/* Opens ATTR for all that runs on CPU. Returns the descriptor or a negative errno. */
int event_open(struct perf_event_attr *attr, int cpu, int group_fd);

/* The same, for one thread; or with -1, for all. */
int event_open_for(struct perf_event_attr *attr, pid_t thread, int cpu, int group_fd);

/* Why event_open() gave CODE. The caller frees it. */
char *event_refusal(const struct event *event, const struct pmus *pmus, int code);
