/*
 * Divides a program into basic blocks, and chooses where in each to put its counter. Every
 * instruction of a block runs equally often, so the counter can go wherever registers are free.
 */
#pragma once

#include "base/error.h"
#include "count/registers.h"

struct block {
	size_t first, end;
	size_t counter_at;  /* the counter goes before this instruction */
	uint8_t scratch[2]; /* the registers that it uses */
	uint8_t n_saved;    /* how many of those, from the first, must be saved on the stack */
};

struct blocks {
	struct block *at;
	size_t len, cap;
};

/* Fails if CODE has a jump that we cannot follow. Call this before anything else looks at CODE. */
int blocks_check(const struct linked_code *code, struct error *err);

void blocks_find(struct blocks *blocks, const struct linked_code *code,
		 const struct registers *registers);
