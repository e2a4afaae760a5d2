/* Processes, with their threads and descriptors, from /proc. */
#pragma once

#include <sys/types.h>

struct numbers {
	int *at;
	size_t len, cap;
};

void processes_list(struct numbers *pids);

/* FOLDER is "task" or "fd". A process that has gone has none. */
void process_list(struct numbers *numbers, pid_t pid, const char *directory);
