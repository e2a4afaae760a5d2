/* The programs that processes have attached to tracepoints, kprobes and uprobes. */
#pragma once

#include "kernel/object.h"

struct perf_prog {
	pid_t pid;
	int fd;
	uint32_t prog_id;
	uint32_t type; /* an enum bpf_task_fd_type */
	const char *type_name;
	const char *name; /* of the tracepoint, function or file; empty for a kprobe at ADDRESS */
	uint64_t offset, address;
};

int perf_progs_each(void (*visit)(void *context, const struct perf_prog *prog), void *context,
		    struct error *err);
