/* A loaded program's instructions and machine code, with all that names their parts. */
#pragma once

#include "kernel/btf.h"
#include "kernel/image.h"
#include "kernel/symbol_table.h"

struct program_code {
	const struct symbols *symbols; /* with the programs'; may be empty */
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

/* The name of what starts at ADDRESS, or else that number. The caller frees it. */
char *program_code_symbol(const struct program_code *code, uint64_t address);

/* The same for what INSN calls; NULL if it is no call. */
char *program_code_callee(const struct program_code *code, const struct bpf_insn *insn);
