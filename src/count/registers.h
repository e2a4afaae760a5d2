/*
 * What is known about the registers just before each instruction. A counter needs two registers
 * that the program does not, and a helper's map is found from the register that holds it.
 */
#pragma once

#include "object/linked_code.h"

#define N_REGISTERS 10 /* r10, the frame pointer, is read-only */
#define NO_MAP (-1)

/* The sets have a bit for each register. */
struct registers {
	uint16_t live;	     /* some path from here may read it before writing it */
	uint16_t maybe_set;  /* some path to here has written it */
	uint16_t surely_set; /* every path has */
	bool reached;
	/* The descriptor of the map that each register holds on every path, or NO_MAP. */
	int maps[N_REGISTERS];
};

/* Returns an element for each position in CODE, whose jumps must be valid. The caller frees it. */
struct registers *registers_analyse(const struct linked_code *code);

/* The registers that can be overwritten with no effect on the program. */
static inline unsigned int registers_free(const struct registers *registers)
{
	return ~(registers->live & registers->maybe_set) & ((1 << N_REGISTERS) - 1);
}

/* The descriptor of the map that the helper call INSN works on, or NO_MAP. */
int registers_map_of_call(const struct registers *registers, const struct bpf_insn *insn);
