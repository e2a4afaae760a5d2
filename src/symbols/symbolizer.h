/* From an address in any process, or in the kernel, to its function. Records keep it up to date. */
#pragma once

#include "base/keyset.h"
#include "symbols/code_map.h"

/* All by number, so that spots can be compared as bytes. */
struct spot {
	uint32_t file; /* a process's; or IN_KERNEL, or NONE */
	struct frame frame;
};

#define IN_KERNEL (NONE - 1)

struct spot_names {
	const char *symbol; /* NULL if unknown */
	const char *object; /* a path, "[kernel]", "[bpf]" or "[unknown]" */
	const struct image_line *line;
};

struct places {
	struct code_map code;
	struct keyset thread_ids;
	VEC(struct thread) threads;
	VEC(struct mapped_file) files;
};

/* If this fails, as where the kernel hides its addresses, only processes' functions are known. */
int places_open(struct places *places, struct error *err);

void places_follow(struct places *places, const struct perf_event_header *record);
struct spot places_locate(struct places *places, uint32_t pid, uint64_t address, uint64_t time);
struct spot_names places_names(const struct places *places, const struct spot *spot);

/* NULL if unknown. */
const char *places_thread_name(const struct places *places, uint32_t tid);

void places_close(struct places *places);
