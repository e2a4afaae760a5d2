/* From an address in any process, or in the kernel, to its function. Records keep it up to date. */
#pragma once

#include "base/keyset.h"
#include "symbols/code_map.h"

/* The fields are indexes, not pointers, so that locations can be compared as bytes. */
struct location {
	uint32_t file; /* index of a mapped file, or IN_KERNEL, or NONE */
	struct frame frame;
};

#define IN_KERNEL (NONE - 1)

struct location_names {
	const char *symbol; /* NULL if unknown */
	const char *object; /* a path, "[kernel]", "[bpf]" or "[unknown]" */
	const struct image_line *line;
};

struct symbolizer {
	struct code_map code;
	struct keyset thread_ids;
	VEC(struct thread) threads;
	VEC(struct mapped_file) files;
};

/* If this fails, as where the kernel hides its addresses, only processes' functions are known. */
int symbolizer_open(struct symbolizer *symbolizer, bool with_programs, struct error *err);

/* Reads the names and mappings of the processes that exist now. */
void symbolizer_read_processes(struct symbolizer *symbolizer);

void symbolizer_follow(struct symbolizer *symbolizer, const struct perf_event_header *record);
struct location symbolizer_locate(struct symbolizer *symbolizer, uint32_t pid, uint64_t address,
				  uint64_t time);
struct location_names symbolizer_names(const struct symbolizer *symbolizer,
				       const struct location *location);

/* The name of what a process has mapped at ADDRESS, or NULL. It reads no file. */
const char *symbolizer_mapping_name(struct symbolizer *symbolizer, uint32_t pid, uint64_t address);

/* NULL if unknown. */
const char *symbolizer_thread_name(const struct symbolizer *symbolizer, uint32_t tid);

void symbolizer_close(struct symbolizer *symbolizer);
