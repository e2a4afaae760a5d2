/* Synthesizes perf records for processes and code that existed before the recording began. */
#pragma once

#include "symbols/code_map.h"

struct record_sink {
	void (*take)(void *context, const struct perf_event_header *record);
	void *context;
};

/* Emits the thread names and executable mappings of process PID, or of all if PID is 0. */
void existing_processes(pid_t pid, const struct record_sink *sink);

/* Emits the address ranges of the kernel, its modules and the BPF programs. */
void existing_kernel_code(const struct code_map *code, const struct record_sink *sink);
