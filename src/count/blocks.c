#include "count/blocks.h"

#include "code/insn.h"
#include "object/callees.h"

/* The second slot of a 64-bit load has the opcode 0, which no instruction has. */
static bool starts_insn(const struct linked_code *code, size_t at)
{
	return at < code->insns.len && code->insns.at[at].code;
}

int blocks_check(const struct linked_code *code, struct error *err)
{
	for (size_t at = 0; at < code->insns.len; at += insn_slots(&code->insns.at[at])) {
		const struct bpf_insn *insn = &code->insns.at[at];
		bool conditional, whole = starts_insn(code, at);
		size_t target;
		long distance;

		if (insn->code == (BPF_JMP | BPF_JA | BPF_X))
			return fail(
				err, -EOPNOTSUPP,
				"instruction %zu jumps through a table, which cannot be counted; compile with -fno-jump-tables",
				at);
		if (insn_slots(insn) == 2)
			whole = at + 1 < code->insns.len && !insn[1].code;
		if (insn_jumps(insn, &distance, &conditional))
			whole = starts_insn(code, at + 1 + distance) &&
				linked_func_at(code, at + 1 + distance) == linked_func_at(code, at);
		if (!whole ||
		    (linked_refers_to_func(code, at, &target) && !starts_insn(code, target)))
			return fail(err, -EINVAL, "instruction %zu is not valid", at);
	}
	return 0;
}

static bool calls_kfuncs(const struct linked_code *code)
{
	vec_each(insn, &code->insns)
		if (insn_calls_kfunc(insn))
			return true;
	return false;
}

/* Any kfunc may be bpf_throw(), and then the functions that lead to it do not return either. */
static bool may_not_return(const struct bpf_insn *insn, bool has_kfuncs)
{
	return insn_is_packet_load(insn) || insn_calls_helper(insn, BPF_FUNC_tail_call) ||
	       (has_kfuncs && insn_is_call(insn) && insn->src_reg);
}

/* Returns a flag for each position, and one more for the end. */
static bool *find_starts(const struct linked_code *code)
{
	bool *starts = xcalloc(code->insns.len + 1, sizeof(*starts));
	bool has_kfuncs = calls_kfuncs(code), conditional;
	long distance;

	vec_each(func, &code->funcs)
		starts[func->first] = true;
	for (size_t at = 0; at < code->insns.len; at++) {
		const struct bpf_insn *insn = &code->insns.at[at];

		if (insn_jumps(insn, &distance, &conditional))
			starts[at + 1] = starts[at + 1 + distance] = true;
		else if (!insn_falls_through(insn) || may_not_return(insn, has_kfuncs))
			starts[at + 1] = true;
	}
	return starts;
}

/* Takes the lowest register out of SET. */
static uint8_t take_register(unsigned int *set)
{
	int reg = __builtin_ctz(*set);

	*set &= *set - 1;
	return reg;
}

/*
 * The verifier does not let us save a register that has no value on some path, so those that surely
 * have one come first. r0 comes last, since a function may return nothing.
 */
static void choose_scratch(struct block *block, const struct registers *registers)
{
	unsigned int unused = registers_free(registers);
	unsigned int used = ~unused & ((1 << N_REGISTERS) - 1);
	unsigned int safe = used & registers->surely_set & ~1U;
	int n_unused = __builtin_popcount(unused);

	block->n_saved = n_unused < 2 ? 2 - n_unused : 0;
	if (__builtin_popcount(safe) < block->n_saved)
		safe = used;
	for (size_t i = 0; i < 2; i++)
		block->scratch[i] = take_register(i < block->n_saved ? &safe : &unused);
}

static void place_counter(struct block *block, const struct linked_code *code,
			  const struct registers *registers)
{
	block->n_saved = UINT8_MAX;
	for (size_t at = block->first; at < block->end && block->n_saved;
	     at += insn_slots(&code->insns.at[at])) {
		struct block candidate = *block;

		candidate.counter_at = at;
		choose_scratch(&candidate, &registers[at]);
		if (candidate.n_saved < block->n_saved)
			*block = candidate;
	}
}

void blocks_find(struct blocks *blocks, const struct linked_code *code,
		 const struct registers *registers)
{
	auto_free bool *starts = find_starts(code);

	for (size_t first = 0, end; first < code->insns.len; first = end) {
		struct block *block = vec_add(blocks);

		for (end = first + 1; end < code->insns.len && !starts[end];)
			end++;
		*block = (struct block){ .first = first, .end = end };
		place_counter(block, code, registers);
	}
}
