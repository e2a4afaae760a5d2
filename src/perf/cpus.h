/* The kernel's lists of CPUs, and which are online. */
#pragma once

#include "base/cpu_set.h"
#include "base/error.h"

/* Reads the kernel's list form, such as "0-3,8". */
int cpus_parse(const char *list, struct cpus *cpus);

/* Returns one more than the highest id among them. */
int cpus_online(struct cpus *online, struct error *err);

/* A CPU that goes offline loses its perf events for good, and one that comes has none. */
struct cpus_watch {
	char *online; /* at the first look */
	bool changed;
};

#define CPUS_CHANGED "a CPU went offline or came online, and what it did since then is missing"

/* Returns whether they have ever been others than at the first look. */
bool cpus_watch_look(struct cpus_watch *watch);
void cpus_watch_done(struct cpus_watch *watch);
