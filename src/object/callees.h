/* The helpers and kfuncs that a program's instructions call. */
#pragma once

#include "kernel/btf.h"
#include "kernel/load_hook.h"

static inline bool insn_is_call(const struct bpf_insn *insn)
{
	return insn->code == (BPF_JMP | BPF_CALL);
}

static inline bool insn_calls_helper(const struct bpf_insn *insn, int helper)
{
	return insn_is_call(insn) && !insn->src_reg && insn->imm == helper;
}

static inline bool insn_calls_kfunc(const struct bpf_insn *insn)
{
	return insn_is_call(insn) && insn->src_reg == BPF_PSEUDO_KFUNC_CALL;
}

/* The kernel's BTF is read when a kfunc first needs it. */
struct callees {
	struct btf *kernel;
};

/*
 * The name of the helper or kfunc that INSN calls, which the caller frees. Call it while REQUEST is
 * being loaded, since that holds the modules' BTF.
 */
char *callee_name(struct callees *callees, const struct load_request *request,
		  const struct bpf_insn *insn);

void callees_done(struct callees *callees);
