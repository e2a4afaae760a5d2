#include "count/rewrite.h"

#include <sys/param.h>

#include "code/insn.h"
#include "count/far_jumps.h"
#include "object/callees.h"

#define SLOT_BYTES 8

static void emit(struct draft *draft, struct bpf_insn insn)
{
	*vec_add(draft) = (struct draft_insn){ .insn = insn, .target = NO_TARGET };
}

/* The verifier's figure omits the slots that it optimises away, so the code is read too. */
static int stack_in_use(const struct linked_code *code, size_t func, uint32_t reported)
{
	int depth = (int)reported;

	for (size_t at = code->funcs.at[func].first; at < linked_func_end(code, func); at++) {
		const struct bpf_insn *insn = &code->insns.at[at];
		int class = BPF_CLASS(insn->code);

		if ((class == BPF_LDX && insn->src_reg == BPF_REG_10) ||
		    ((class == BPF_ST || class == BPF_STX) && insn->dst_reg == BPF_REG_10))
			depth = MAX(depth, -insn->off);
	}
	return roundup(depth, SLOT_BYTES);
}

static void emit_counter(struct draft *draft, const struct block *block, int map, size_t counter,
			 int stack)
{
	uint8_t address = block->scratch[0], one = block->scratch[1];

	for (int i = 0; i < block->n_saved; i++)
		emit(draft, (struct bpf_insn){ .code = BPF_STX | BPF_MEM | BPF_DW,
					       .dst_reg = BPF_REG_10,
					       .src_reg = block->scratch[i],
					       .off = (int16_t)(-stack - (i + 1) * SLOT_BYTES) });
	emit(draft, (struct bpf_insn){ .code = BPF_LD | BPF_IMM | BPF_DW,
				       .dst_reg = address,
				       .src_reg = BPF_PSEUDO_MAP_VALUE,
				       .imm = map });
	emit(draft, (struct bpf_insn){ .imm = (int32_t)(counter * sizeof(uint64_t)) });
	emit(draft,
	     (struct bpf_insn){ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = one, .imm = 1 });
	emit(draft, (struct bpf_insn){ .code = BPF_STX | BPF_ATOMIC | BPF_DW,
				       .dst_reg = address,
				       .src_reg = one,
				       .imm = BPF_ADD });
	for (int i = 0; i < block->n_saved; i++)
		emit(draft, (struct bpf_insn){ .code = BPF_LDX | BPF_MEM | BPF_DW,
					       .dst_reg = block->scratch[i],
					       .src_reg = BPF_REG_10,
					       .off = (int16_t)(-stack - (i + 1) * SLOT_BYTES) });
}

/* Its target is a position in the original, until all the new positions are known. */
static void emit_original(struct draft *draft, const struct linked_code *code, size_t at)
{
	const struct bpf_insn *insn = &code->insns.at[at];
	bool conditional;
	size_t target;
	long distance;

	if (insn_jumps(insn, &distance, &conditional))
		target = at + 1 + distance;
	else if (!linked_refers_to_func(code, at, &target))
		target = NO_TARGET;
	*vec_add(draft) = (struct draft_insn){ .insn = *insn, .target = target };
}

int rewrite(struct rewritten *copy, const struct linked_code *code, const struct blocks *blocks,
	    const struct rewrite_opts *opts, struct error *err)
{
	/* These are free at the start of a program, and after a call. */
	static const struct block unset_arguments = { .scratch = { BPF_REG_2, BPF_REG_3 } };
	size_t *positions = vec_add_many(&copy->positions, code->insns.len);
	auto_vec struct draft draft = {};
	int stack = 0, ret;

	/* The first block may be a loop's, so the runs have a counter of their own. */
	emit_counter(&draft, &unset_arguments, opts->counters, RUN_COUNTER, 0);
	vec_each(block, blocks) {
		size_t func = linked_func_at(code, block->first);

		if (block->first == code->funcs.at[func].first)
			stack = stack_in_use(code, func, opts->stack_depths[func]);
		for (size_t at = block->first; at < block->end; at++) {
			positions[at] = draft.len;
			if (at == block->counter_at)
				emit_counter(&draft, block, opts->counters,
					     FIRST_BLOCK_COUNTER + (block - blocks->at), stack);
			emit_original(&draft, code, at);
			if (insn_calls_helper(&code->insns.at[at], BPF_FUNC_tail_call))
				emit_counter(&draft, &unset_arguments, opts->counters,
					     FAILED_TAIL_CALL_COUNTER, 0);
		}
	}
	vec_each(each, &draft)
		if (each->target != NO_TARGET)
			each->target = positions[each->target];
	ret = draft_resolve(&draft, positions, code->insns.len, err);
	vec_each(each, &draft)
		*vec_add(&copy->insns) = each->insn;
	return ret;
}

void rewritten_done(struct rewritten *copy)
{
	vec_done(&copy->insns);
	vec_done(&copy->positions);
}
