/* Processes, with their threads and descriptors, from /proc. */
#pragma once

#include <sys/types.h>

struct numbers {
	int *at;
	size_t len, cap;
};

void processes_list(struct numbers *pids);

/* Lists /proc/PID/DIRECTORY, which is "task" or "fd". Adds nothing if the process has exited. */
void process_list(struct numbers *numbers, pid_t pid, const char *directory);
