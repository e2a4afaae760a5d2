/* A BPF instruction as text, in the verifier's notation. RFC 9669 has the encoding. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>
#include <stddef.h>

#include "kernel/helper_name.h"

#define INSN_TEXT_SIZE 640

/* A 64-bit immediate takes two slots. */
static inline size_t insn_slots(const struct bpf_insn *insn)
{
	return insn->code == (BPF_LD | BPF_IMM | BPF_DW) ? 2 : 1;
}

/* True if INSN jumps within its function. *DISTANCE is then relative to the next instruction. */
bool insn_jumps(const struct bpf_insn *insn, long *distance, bool *conditional);

/*
 * Formats INSN. CALLEE is the name of the called function, and may be NULL. Unless EXACT is set,
 * the per-CPU address move and the address space cast are printed as plain moves, as Debian 12's
 * bpftool prints them.
 */
void insn_text(const struct bpf_insn *insn, const char *callee, bool exact,
	       char text[INSN_TEXT_SIZE]);
