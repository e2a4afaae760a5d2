/* What is attached to cgroups. */
#pragma once

#include "attach/point.h"

struct cgroup_progs {
	struct cgroup_prog {
		uint32_t id, flags;
		const struct attach_point *point;
	} *at;
	size_t len, cap;
};

/* Returns a descriptor. */
int cgroup_open(const char *path, struct error *err);

/*
 * Finds a cgroup's programs. EFFECTIVE includes those inherited from ancestors, and gives no flags.
 */
int cgroup_progs_find(struct cgroup_progs *progs, int cgroup, bool effective, struct error *err);

/* Visits each cgroup that has programs, from ROOT or else from where cgroup2 is mounted. */
int cgroups_walk(const char *root, bool effective,
		 void (*visit)(void *context, const char *path, int level,
			       const struct cgroup_progs *progs),
		 void *context, struct error *err);

/*
 * The path of the cgroup with this id, from the root of its hierarchy; or NULL if it has gone. The
 * caller frees it. An id in a perf sample is from the hierarchy that has the perf_event controller.
 */
char *cgroup_path_of(uint64_t id, bool from_sample);
