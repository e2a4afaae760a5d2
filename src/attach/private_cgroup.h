/*
 * A new cgroup below our own, for a command that cgroup programs should see, and nothing else.
 *
 * No descriptor holds a cgroup, so it would outlive a SIGKILL. A helper process therefore waits for
 * the end of a pipe from us, and then removes it.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

struct private_cgroup {
	char *path;
	int fd;
	int pipe; /* to the helper */
	pid_t helper;
};

#define PRIVATE_CGROUP_INIT { .fd = -1, .pipe = -1 }

int private_cgroup_open(struct private_cgroup *cgroup, struct error *err);
int private_cgroup_add(const struct private_cgroup *cgroup, pid_t pid, struct error *err);

/* Processes that are still in it move to our own cgroup. */
void private_cgroup_close(struct private_cgroup *cgroup);
