/*
 * A copy of a program's JIT-compiled code, with its functions and source lines. It stays valid
 * after the program is unloaded.
 */
#pragma once

#include "kernel/prog.h"

struct image_func {
	uint64_t address;
	uint32_t size;
	uint32_t offset; /* in the code of all the functions together */
	char *name;
	uint64_t returns_to; /* its return address if it has exactly one call site; otherwise 0 */
};

struct image_line {
	uint64_t address;
	uint32_t insn, last_insn;
	uint32_t number, column;
	char *file, *source;
};

struct image {
	uint32_t prog_id, prog_type;
	char *name;
	uint32_t n_insns;
	VEC(struct image_func) funcs;
	VEC(struct image_line) lines;
	VEC(unsigned char) code;
};

/* A program that is not compiled to machine code has no functions. */
int image_read(struct image *image, const struct prog *prog, struct error *err);
void image_done(struct image *image);

/* The line that holds ADDRESS in FUNC, or NULL. */
const struct image_line *image_line_at(const struct image *image, const struct image_func *func,
				       uint64_t address);

/*
 * Estimates the index of the BPF instruction at ADDRESS, in proportion to its offset in the machine
 * code. The kernel gives addresses only for source lines, not for instructions.
 */
uint32_t image_estimate_insn(const struct image *image, const struct image_func *func,
			     uint64_t address);

/* Returns the target of the direct call just before RETURN_ADDRESS, or 0 if there is none. */
uint64_t image_callee(const struct image *image, const struct image_func *func,
		      uint64_t return_address);
