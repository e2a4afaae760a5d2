/* A BPF instruction as text, in the verifier's notation. RFC 9669 has the encoding. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>
#include <stddef.h>

#include "kernel/helper_name.h"

#define INSN_TEXT_SIZE 640

/* These atomic operations are newer than our headers. */
#define LOAD_ACQUIRE 0x100
#define STORE_RELEASE 0x110

/* A 64-bit immediate takes two slots. */
static inline size_t insn_slots(const struct bpf_insn *insn)
{
	return insn->code == (BPF_LD | BPF_IMM | BPF_DW) ? 2 : 1;
}

/* A legacy packet load ends the program if the packet is too short. */
static inline bool insn_is_packet_load(const struct bpf_insn *insn)
{
	return BPF_CLASS(insn->code) == BPF_LD && insn_slots(insn) == 1;
}

/* True if INSN jumps within its function. *DISTANCE is then relative to the next instruction. */
bool insn_jumps(const struct bpf_insn *insn, long *distance, bool *conditional);

/* False for an exit and for an unconditional jump. */
bool insn_falls_through(const struct bpf_insn *insn);

/*
 * Formats INSN. CALLEE is the name of the called function, and may be NULL. Unless EXACT is set,
 * the per-CPU address move and the address space cast are printed as plain moves, as Debian 12's
 * bpftool prints them.
 */
void insn_text(const struct bpf_insn *insn, const char *callee, bool exact,
	       char text[INSN_TEXT_SIZE]);

/*
 * The same for an instruction that the verifier has not rewritten. A call still has its target in
 * the immediate, and a map is a descriptor, which is not shown.
 */
void insn_text_unverified(const struct bpf_insn *insn, char text[INSN_TEXT_SIZE]);
