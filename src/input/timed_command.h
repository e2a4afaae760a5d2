/*
 * Runs the user's command once, and times it. Its input is empty and its output is discarded, but
 * the end of its error stream is kept for a message.
 *
 * While it runs, this reads and discards the records that an object's programs send, as their
 * loader would. With no reader, sending would fail early, and the programs would seem cheaper than
 * they are.
 */
#pragma once

#include "attach/private_cgroup.h"
#include "base/watch.h"
#include "kernel/event_stream.h"
#include "object/object_file.h"

struct timed_command {
	struct watch *watch;
	int errors; /* a pipe from its error stream */
	VEC(struct event_stream *) streams;
	VEC(int) maps;
	char error_tail[8192];

	double cpu_ns, wall_ns; /* the result */
};

#define TIMED_COMMAND_INIT { .errors = -1 }

/* Forks the process, which then waits. It is put in CGROUP, if that is open. */
int timed_command_prepare(struct timed_command *command, struct watch *watch, char *const *argv,
			  const struct private_cgroup *cgroup, struct error *err);

/* Reads the ring buffers and perf event arrays of FILE during the run. */
int timed_command_read_events(struct timed_command *command, const struct object_file *file,
			      struct error *err);

/* A command that fails is an error. After SIGINT or SIGTERM the result is -EINTR. */
int timed_command_run(struct timed_command *command, struct error *err);

void timed_command_close(struct timed_command *command);
