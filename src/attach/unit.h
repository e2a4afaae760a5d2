/* The systemd unit, container or pod that a cgroup belongs to. No daemon is asked. */
#pragma once

#include <sys/types.h>

/*
 * Such as "nginx.service", "container/0123456789ab" or "pod/UID". NULL if the path names none. The
 * caller frees it.
 */
char *unit_of_cgroup(const char *path);
char *unit_of_process(pid_t pid);
