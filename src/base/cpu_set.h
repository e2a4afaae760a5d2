/* Sets of CPUs. Their ids may have gaps. */
#pragma once

#include <sched.h>
#include <stdbool.h>

#define MAX_CPUS 8192

struct cpus {
	cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

static inline bool cpus_contain(const struct cpus *cpus, int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(cpus->sets), cpus->sets);
}

static inline void cpus_add(struct cpus *cpus, int cpu)
{
	CPU_SET_S(cpu, sizeof(cpus->sets), cpus->sets);
}

static inline int cpus_count(const struct cpus *cpus)
{
	return CPU_COUNT_S(sizeof(cpus->sets), cpus->sets);
}
