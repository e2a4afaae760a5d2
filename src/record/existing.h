/* What was there before a recording began, as the records that the kernel would have written. */
#pragma once

#include "symbols/code_map.h"

struct record_sink {
	void (*take)(void *context, const struct perf_event_header *record);
	void *context;
};

/* The names and executable mappings of one process, or with 0 of all. */
void existing_processes(pid_t pid, const struct record_sink *sink);

/* Where the kernel, its modules and the BPF programs lie. */
void existing_kernel_code(const struct code_map *code, const struct record_sink *sink);
