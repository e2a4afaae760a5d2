/* What ends a long command: SIGINT, SIGTERM, or the end of the user's COMMAND. */
#pragma once

#include <signal.h>
#include <stdint.h>

#include "base/error.h"

struct watch {
	int signals; /* from signals_catch() */
	pid_t child;
	int child_fd;
	const char *program; /* the child's */
	int gate;	     /* to a child that waits to be released */
	int status;	     /* the child's, as a shell gives it, if it ended by itself */
	bool ended;
	unsigned int interruptions; /* by the two signals */
};

#define WATCH_INIT { .signals = -1, .child_fd = -1, .gate = -1 }

/* Long commands hold descriptors for each CPU and program. watch_open() calls this too. */
void raise_file_limit(void);

/*
 * From here on the two signals end the watch, and not the process. Call it once the set-up is done,
 * so that they still end a slow set-up at once.
 */
int watch_open(struct watch *watch, struct error *err);

/* Gives a process that we have forked our original signal mask and limit on descriptors. */
void watch_leave(void);

/* Makes the child, which runs ARGV only once it is released. */
int watch_fork(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err);
int watch_release(struct watch *watch, struct error *err);

/* Both at once. */
int watch_spawn(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err);

/* Sleeps until DEADLINE, on now_ns()'s clock. Returns false once it is time to end. */
bool watch_until(struct watch *watch, uint64_t deadline);

/* A way to sleep, for work that is done in steps. wait() is like watch_until(). */
struct waiter {
	bool (*wait)(void *context, uint64_t deadline);
	void *context;
};

struct waiter watch_waiter(struct watch *watch);

/* Like watch_until(), and also wakes when FD can be read. */
bool watch_readable(struct watch *watch, int fd, uint64_t deadline);

/* Both end a child that still runs. */
void watch_end_child(struct watch *watch);
void watch_close(struct watch *watch);
