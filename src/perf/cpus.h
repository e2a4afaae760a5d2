/* The kernel's lists of CPUs, and which are online. */
#pragma once

#include "base/cpu_set.h"
#include "base/error.h"

/* Reads the kernel's list form, such as "0-3,8". */
int cpus_parse(const char *list, struct cpus *cpus);

/* Reads the online CPUs. Returns the highest id plus one, or a negative errno. */
int cpus_online(struct cpus *online, struct error *err);

/*
 * Detects CPU hotplug. A CPU that goes offline loses its perf events permanently, and one that
 * comes online has none.
 */
struct cpus_watch {
	char *online; /* at the first look */
	bool changed;
};

#define CPUS_CHANGED \
	"a CPU went offline or came online, and its activity since then was not measured"

/*
 * True if the online CPUs have differed, at this or any earlier call, from those at the first call.
 */
bool cpus_watch_check(struct cpus_watch *watch);
void cpus_watch_done(struct cpus_watch *watch);
