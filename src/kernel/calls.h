/* What a loaded program's code calls. The kernel does not tell, so this reads its instructions. */
#pragma once

#include "kernel/prog.h"

/*
 * Returns 1 if the function that starts at FIRST_INSN, or any that it calls, can call bpf_throw().
 * Fails if the code or the names of what it calls are hidden.
 */
int func_can_throw(const struct prog *prog, uint32_t first_insn, struct error *err);

struct prog_calls {
	bool sleeps;	     /* it calls something that can sleep */
	bool sets_callbacks; /* for a timer, a work queue or task work, to run later */
};

/*
 * If the kernel hides the calls, each field is true if the program could possibly make such a call.
 */
int prog_calls_read(struct prog_calls *calls, const struct prog *prog, struct error *err);
