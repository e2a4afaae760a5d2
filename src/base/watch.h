/* What ends a long command: SIGINT, SIGTERM, or the end of the user's COMMAND. */
#pragma once

#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

#include "base/error.h"

struct watch {
	int fd;
	pid_t child;
	const char *program; /* the child's */
	int gate;	     /* to a child that waits to be released */
	int status;	     /* the child's, as a shell gives it, if it ended by itself */
	bool ended;
	unsigned int interruptions; /* by the two signals */
	sigset_t old_mask;
	struct rlimit old_files;
};

#define WATCH_INIT { .fd = -1, .gate = -1 }

/*
 * From here on the two signals are ours to read. Long commands hold descriptors for each CPU and
 * program, so this raises their limit too. A child gets both back as they were.
 */
int watch_open(struct watch *watch, struct error *err);

/* For a process that we have forked. */
void watch_leave(const struct watch *watch);

/* Makes the child, which runs ARGV only once it is released. */
int watch_fork(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err);
int watch_release(struct watch *watch, struct error *err);

/* Both at once. */
int watch_spawn(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err);

/* Sleeps until DEADLINE, on now_ns()'s clock. Returns false once it is time to end. */
bool watch_until(struct watch *watch, uint64_t deadline);

/* Like watch_until(), and also wakes when FD can be read. */
bool watch_readable(struct watch *watch, int fd, uint64_t deadline);

/* Has a watch of this process taken one of the two signals? */
bool watch_was_interrupted(void);

/* Both end a child that still runs. */
void watch_end_child(struct watch *watch);
void watch_close(struct watch *watch);
