/*
 * Maps sampled addresses to BPF programs, functions and source lines.
 *
 * A code map owns the kernel's symbol table and an image (kernel/image.h) of each program. The
 * kernel reuses addresses, so a span records both where a function was and when it was loaded. A
 * sample gets its source line in frame_at() in code_map.c, which calls image_line_at().
 *
 * Call code_map_open(), pass each load or unload record to code_map_change(), and look samples up
 * with code_map_resolve() or code_map_locate(). The resulting frames hold indexes into the map, and
 * are valid until code_map_close(), or until code_map_remove() removes their program.
 *
 * symbolizer.h wraps a code map, and adds user-space addresses, using ELF symbols (elf_symbols.h).
 */
#pragma once

#include "kernel/image.h"
#include "kernel/symbol_table.h"
#include "perf/records.h"

#define NONE UINT32_MAX
#define MAX_FRAMES 128

/* The fields are indexes, not pointers, so that frames can be compared as bytes. */
struct frame {
	uint32_t image; /* NONE in the kernel's own code */
	uint32_t func;	/* index of the image's function, or else of the kernel symbol */
	uint32_t line;	/* in the image, or NONE */
	uint32_t insn;	/* an estimate, where there is no line */
};

struct code_map {
	struct symbols symbols;
	VEC(struct image) images;
	VEC(struct span) spans;
	VEC(struct code_change) pending_unloads; /* their loads have not been seen yet */
	bool sorted;
	size_t unnamed; /* 1 + the index of the image that still awaits its program id, or 0 */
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

/*
 * Fills FRAMES, which has room for MAX_FRAMES, with the call chain from the entry of the innermost
 * program to the sampled address. The outermost frame is first. FRAMES and COUNT are set only if
 * the result is IN_PROGRAM.
 */
enum sample_origin code_map_resolve(struct code_map *map, const struct sample *sample,
				    struct frame *frames, size_t *count);

/* True if the sample was taken in an interrupt handler or a softirq. */
bool code_map_in_interrupt(const struct code_map *map, const struct sample *sample);
