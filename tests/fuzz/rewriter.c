/* Any bytes as instructions. Where they pass the check, the copy must hold them all, in order. */
#include "tests/fuzz/fuzz.h"

#include "code/insn.h"
#include "count/rewrite.h"

/* This opcode stands for many plain instructions, so that a short input can have far jumps. */
#define PADDING 0xff

/* Follows unconditional jumps, since a far one goes in hops. */
static size_t landing(const struct rewritten *copy, size_t at, size_t goal)
{
	bool conditional;
	long distance;

	do {
		fuzz_assert(insn_jumps(&copy->insns.at[at], &distance, &conditional));
		at += 1 + distance;
		fuzz_assert(at < copy->insns.len);
	} while (at != goal && copy->insns.at[at].code == (BPF_JMP | BPF_JA));
	return at;
}

static void check_block(const struct rewritten *copy, const struct linked_code *code,
			const struct block *block)
{
	fuzz_assert(block->scratch[0] != block->scratch[1] && block->n_saved <= 2);
	for (size_t at = block->first; at < block->end; at++) {
		const struct bpf_insn *insn = &code->insns.at[at];
		size_t moved = copy->positions.at[at];
		bool conditional;
		long distance;

		if (at == block->counter_at)
			continue;
		fuzz_assert(copy->insns.at[moved].code == insn->code);
		if (insn_jumps(insn, &distance, &conditional)) {
			size_t goal = copy->positions.at[at + 1 + distance];

			fuzz_assert(landing(copy, moved, goal) == goal);
		}
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup(linked_code_done) struct linked_code code = {};
	cleanup(rewritten_done) struct rewritten copy = {};
	auto_free struct registers *registers = NULL;
	auto_vec VEC(struct bpf_insn) insns = {};
	auto_vec struct blocks blocks = {};
	auto_free uint32_t *depths = NULL;
	struct load_request request = {};
	struct error err;

	for (struct bpf_insn insn; size >= sizeof(insn) && insns.len < 30000;
	     data += sizeof(insn), size -= sizeof(insn)) {
		memcpy(&insn, data, sizeof(insn));
		for (int i = insn.code == PADDING ? 9000 : 1; i--;)
			*vec_add(&insns) =
				insn.code == PADDING ?
					(struct bpf_insn){ .code = BPF_ALU64 | BPF_MOV } :
					insn;
	}
	if (!insns.len)
		return 0;
	request.attr.insns = (uintptr_t)insns.at;
	request.attr.insn_cnt = insns.len;
	linked_code_read(&code, "fuzzed", &request, NULL);
	if (blocks_check(&code, &err))
		return 0;
	registers = registers_analyse(&code);
	blocks_find(&blocks, &code, registers);
	depths = xcalloc(code.funcs.len, sizeof(*depths));
	if (rewrite(&copy, &code, &blocks, &(struct rewrite_opts){ .stack_depths = depths }, &err))
		return 0;
	vec_each(block, &blocks)
		check_block(&copy, &code, block);
	return 0;
}
