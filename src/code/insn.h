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

/* Does it jump within its function? If so, *DISTANCE is from the next instruction. */
bool insn_jumps(const struct bpf_insn *insn, long *distance, bool *conditional);

/*
 * CALLEE names what a call calls, and may be NULL. Two moves that only the kernel writes read as
 * plain ones, as in Debian 12's bpftool, unless EXACT.
 */
void insn_text(const struct bpf_insn *insn, const char *callee, bool exact,
	       char text[INSN_TEXT_SIZE]);
