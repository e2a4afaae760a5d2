/*
 * Waiting for the events that end a long-running command: SIGINT, SIGTERM, or the exit of the
 * user's COMMAND.
 */
#pragma once

#include <signal.h>
#include <stdint.h>

#include "base/error.h"

struct watch {
	int signals; /* from signals_catch() */
	pid_t child;
	int child_fd;
	const char *program; /* the name of the child's program */
	int gate;	     /* a socket to the child, until watch_release() */
	/* The child's exit status as a shell reports it, if it ended by itself. */
	int status;
	bool ended;
	unsigned int interruptions; /* how many SIGINTs and SIGTERMs have arrived */
	uint64_t cpu_ns; /* of the child that has ended, and of the children that it waited for */
	const int *streams; /* optional: descriptors for the child's stdin, stdout and stderr */
};

#define WATCH_INIT { .signals = -1, .child_fd = -1, .gate = -1 }

/*
 * Raises the limit on open files to the hard limit, because long-running commands hold descriptors
 * for each CPU and program. watch_open() calls this too.
 */
void raise_file_limit(void);

/*
 * After this call, SIGINT and SIGTERM end the watch instead of the process. Call it after the
 * setup, so that the signals can still interrupt a slow setup immediately.
 */
int watch_open(struct watch *watch, struct error *err);

/* Gives a process that we have forked our original signal mask and limit on descriptors. */
void watch_leave(void);

/* Forks the child, which waits for watch_release() before it executes ARGV. */
int watch_fork(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err);
int watch_release(struct watch *watch, struct error *err);

/* Calls watch_fork() and then watch_release(). */
int watch_spawn(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err);

/* After the child has ended, this lets the watch go on. It returns false if a signal has come. */
bool watch_resume(struct watch *watch);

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

/* Both functions terminate the child if it is still running. */
void watch_end_child(struct watch *watch);
void watch_close(struct watch *watch);
