/* The machine's sources of perf events, as sysfs lists them. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "perf/cpus.h"

#define PMU_FOLDER "/sys/bus/event_source/devices"

struct pmu {
	char *name;
	char *folder;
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

void pmus_read(struct pmus *pmus, const char *folder);
void pmus_free(struct pmus *pmus);

/* NULL if CPU has no counters. */
const struct pmu *pmus_core_of(const struct pmus *pmus, int cpu);
