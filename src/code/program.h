/*
 * Disassembly of loaded programs, for "prog dump". The same directory prints BTF (btf_output.h).
 *
 * A struct program_code is a copy of a program's translated BPF instructions and JIT-compiled
 * machine code, with the BTF, line info and symbols that are needed to annotate them. output.h
 * prints it as BPF instructions (insn.h), as machine code (native.h), or as a control flow graph.
 *
 * Start with a zeroed struct. Call program_code_read(), then the functions of output.h, and then
 * program_code_done(), also after a failure. The struct owns everything except the symbol table,
 * which the caller must keep alive.
 */
#pragma once

#include "kernel/btf.h"
#include "kernel/image.h"
#include "kernel/symbol_table.h"

struct program_code {
	const struct symbols *symbols; /* kernel symbols, including BPF programs; may be empty */
	uint64_t call_base;
	VEC(struct bpf_insn) insns; /* as the verifier rewrote them, and then a spare slot */
	VEC(struct bpf_line_info) lines;
	struct funcs funcs;
	struct btf *btf;
	struct image image; /* with no functions if there is no machine code */
};

int program_code_read(struct program_code *code, const struct prog *prog,
		      const struct symbols *symbols, struct error *err);
void program_code_done(struct program_code *code);

/* Returns the name of the symbol at ADDRESS, or else the address in hex. The caller frees it. */
char *program_code_symbol(const struct program_code *code, uint64_t address);

/*
 * Like program_code_symbol(), for the function that INSN calls. Returns NULL if INSN is not a call,
 * or calls a subprogram whose address is unknown.
 */
char *program_code_callee(const struct program_code *code, const struct bpf_insn *insn);
