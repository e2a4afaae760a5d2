/* Sets of CPUs. Their ids may have gaps. */
#pragma once

#include <sched.h>
#include <stdbool.h>

#include "base/error.h"

#define MAX_CPUS 8192

struct cpus {
	cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

static inline bool cpus_hold(const struct cpus *cpus, int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(cpus->sets), cpus->sets);
}

static inline void cpus_add(struct cpus *cpus, int cpu)
{
	CPU_SET_S(cpu, sizeof(cpus->sets), cpus->sets);
}

/* Reads the kernel's list form, such as "0-3,8". */
int cpus_parse(const char *list, struct cpus *cpus);

/* Returns the number of possible CPUs, which every id is below. */
int cpus_online(struct cpus *online, struct error *err);

/* A CPU that goes offline loses its perf events for good, and one that comes has none. */
struct cpus_watch {
	char *online; /* at the first look */
	bool changed;
};

#define CPUS_CHANGED "a CPU went offline or came online, and what it did since then is missing"

/* Returns whether they have ever been others than at the first look. */
bool cpus_watch_look(struct cpus_watch *watch);
void cpus_watch_free(struct cpus_watch *watch);
