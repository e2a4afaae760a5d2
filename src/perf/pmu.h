/* The machine's sources of perf events, as sysfs lists them. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "perf/cpus.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices"

struct pmu {
	char *name;
	char *directory;
	uint32_t type;
	bool core;   /* a CPU's own counters */
	bool shared; /* counts for a whole package or device */
	struct cpus cpus;
};

struct pmus {
	struct pmu *at;
	size_t len, cap;
	size_t n_core; /* more than one on a hybrid CPU */
};

void pmus_read(struct pmus *pmus, const char *directory);
void pmus_done(struct pmus *pmus);

/* NULL if CPU has no counters. */
const struct pmu *pmus_core_of(const struct pmus *pmus, int cpu);
