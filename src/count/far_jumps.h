/*
 * Fills in the distances of jumps and calls, once instructions have been inserted between them.
 *
 * A jump reaches only 32,767 instructions, and the 32-bit jump needs Linux 6.6. So a jump that has
 * become too long goes in hops: at regular intervals, the code gets a group of unconditional jumps,
 * one for each far target that is passing through.
 */
#pragma once

#include <linux/bpf.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"

#define NO_TARGET SIZE_MAX

struct draft {
	struct draft_insn {
		struct bpf_insn insn;
		size_t target; /* the index that it jumps to or calls, or NO_TARGET */
		size_t origin; /* its index before hops were inserted; draft_resolve() sets it */
	} *at;
	size_t len, cap;
};

/* POSITIONS are COUNT indexes into DRAFT, which are kept up to date as hops are inserted. */
int draft_resolve(struct draft *draft, size_t *positions, size_t count, struct error *err);
