/* What ends a long command: SIGINT, SIGTERM, or the end of the user's COMMAND. */
#pragma once

#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

#include "base/error.h"

struct watch {
	int fd;
	pid_t child;
	int status; /* the child's, as a shell gives it, if it ended by itself */
	bool ended;
	sigset_t old_mask;
	struct rlimit old_files;
};

#define WATCH_INIT       \
	{                \
		.fd = -1 \
	}

/*
 * From here on the two signals are ours to read. Long commands hold descriptors for each CPU and
 * program, so this raises their limit too. A child gets both back as they were.
 */
int watch_open(struct watch *watch, struct error *err);

int watch_spawn(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err);

/* Sleeps until DEADLINE, on now_ns()'s clock. Returns false once it is time to end. */
bool watch_until(struct watch *watch, uint64_t deadline);

/* Like watch_until(), and also wakes when FD can be read. */
bool watch_readable(struct watch *watch, int fd, uint64_t deadline);

/* Ends a child that still runs. */
void watch_close(struct watch *watch);
