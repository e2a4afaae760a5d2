/* Which program's code lay where, and when; and from a sample's addresses to frames in it. */
#pragma once

#include "kernel/image.h"
#include "kernel/symbol_table.h"
#include "perf/records.h"

#define NONE UINT32_MAX
#define MAX_FRAMES 128

/* All by number, so that frames can be compared as bytes. */
struct frame {
	uint32_t image; /* NONE in the kernel's own code */
	uint32_t func;	/* in the image; or else the kernel's symbol */
	uint32_t line;	/* in the image, or NONE */
	uint32_t insn;	/* an estimate, where there is no line */
};

struct code_map {
	struct symbols symbols;
	VEC(struct image) images;
	VEC(struct span) spans;
	VEC(struct code_change) departures; /* whose arrival has not been seen yet */
	bool sorted;
	size_t unnamed; /* 1 more than the image whose program id is still to come, or 0 */
};

/* Reads the kernel's symbols. WITH_PROGRAMS also reads every program that is loaded. */
int code_map_open(struct code_map *map, bool with_programs, struct error *err);

/* For a map that was opened without programs, and that follows no changes. */
int code_map_add(struct code_map *map, const struct prog *prog, struct error *err);
void code_map_remove(struct code_map *map, uint32_t prog_id);

void code_map_change(struct code_map *map, const struct code_change *change);
void code_map_close(struct code_map *map);

struct frame code_map_locate(struct code_map *map, uint64_t address, uint64_t time);

enum sample_origin {
	IN_PROGRAM,
	ELSEWHERE,
	UNRESOLVED, /* in code that has no name, and so perhaps in a program */
};

/* Gives the frames from the innermost program's entry down to the sample, the outermost first. */
enum sample_origin code_map_resolve(struct code_map *map, const struct sample *sample,
				    struct frame *frames, size_t *count);
