/*
 * Makes the counted copy of a program: its own instructions in their order, with a counter in each
 * block. The counters are 64-bit numbers in the single value of an array map, and are increased
 * atomically. Two count the program's runs and its tail calls that failed, and the others follow in
 * the blocks' order.
 */
#pragma once

#include "count/blocks.h"

#define RUN_COUNTER 0
#define FAILED_TAIL_CALL_COUNTER 1
#define FIRST_BLOCK_COUNTER 2

struct rewrite_opts {
	int counters; /* the map's descriptor */
	/* For each function, the bytes of stack that it uses. Registers are saved beyond them. */
	const uint32_t *stack_depths;
};

struct rewritten {
	VEC(struct bpf_insn) insns;
	VEC(size_t) positions; /* for each position in the original, where a jump to it now goes */
};

int rewrite(struct rewritten *copy, const struct linked_code *code, const struct blocks *blocks,
	    const struct rewrite_opts *opts, struct error *err);

void rewritten_done(struct rewritten *copy);
