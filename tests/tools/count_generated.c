/*
 * Generates programs, counts them in the kernel, and compares each instruction's count and the
 * return value with what an interpreter gives.
 *
 * usage: count_generated OBJECT FIRST_SEED COUNT    where OBJECT is any object without BTF
 */
#include <bpf/bpf.h>

#include "count/counted_object.h"

#define N_FUNCS 3
#define LOOP_SLOT(depth) (int16_t)(-16 - 8 * (depth))

static unsigned short seed[3];
static VEC(struct bpf_insn) insns;
static size_t starts[N_FUNCS];

static int pick(int count)
{
	return (int)(nrand48(seed) % count);
}

static size_t emit(int code, int dst, int src, int off, int imm)
{
	*vec_add(&insns) = (struct bpf_insn){
		.code = code, .dst_reg = dst, .src_reg = src, .off = (int16_t)off, .imm = imm
	};
	return insns.len - 1;
}

static void land(size_t jump)
{
	insns.at[jump].off = (int16_t)(insns.len - jump - 1);
}

static void emit_arithmetic(int n_regs)
{
	static const int ops[] = { BPF_ADD, BPF_XOR, BPF_MUL, BPF_MOV, BPF_SUB };
	int op = ops[pick(ARRAY_SIZE(ops))], dst = pick(n_regs), source = pick(n_regs);

	if (pick(3))
		emit(BPF_ALU64 | op | BPF_X, dst, source, 0, 0);
	else
		emit(BPF_ALU64 | BPF_ADD, dst, 0, 0, source * 37 + 1);
}

/* A call's target is the function's number, until all the functions are in place. */
static void emit_statements(int func, int n_regs, int depth)
{
	for (int count = 1 + pick(4); count--;) {
		int kind = depth < 3 ? pick(8) : 0, reg = pick(n_regs);
		size_t first, second;

		if (kind == 1 || kind == 2) {
			first = emit(BPF_JMP | BPF_JSET | BPF_K, reg, 0, 0, 1 << pick(6));
			emit_statements(func, n_regs, depth + 1);
			second = kind == 2 ? emit(BPF_JMP | BPF_JA, 0, 0, 0, 0) : first;
			land(first);
			if (kind == 2)
				emit_statements(func, n_regs, depth + 1);
			land(second);
		} else if (kind == 3 && depth < 2) {
			emit(BPF_ALU64 | BPF_MOV | BPF_K, reg, 0, 0, 1 + pick(3));
			first = emit(BPF_STX | BPF_MEM | BPF_DW, 10, reg, LOOP_SLOT(depth), 0);
			emit_statements(func, n_regs, depth + 1);
			emit(BPF_LDX | BPF_MEM | BPF_DW, reg, 10, LOOP_SLOT(depth), 0);
			second = emit(BPF_ALU64 | BPF_ADD, reg, 0, 0, -1);
			emit(BPF_JMP | BPF_JNE | BPF_K, reg, 0, (int)first - (int)second - 2, 0);
		} else if (kind == 4 && func + 1 < N_FUNCS) {
			emit(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_CALL, 0, func + 1);
			for (int lost = 1; lost <= 5; lost++)
				emit(BPF_ALU64 | BPF_MOV | BPF_X, lost, 0, 0, 0);
		} else if (kind == 5) {
			emit(BPF_STX | BPF_MEM | BPF_DW, 10, reg, -8, 0);
			emit(BPF_LD | BPF_IMM | BPF_DW, reg, 0, 0, pick(1000));
			emit(0, 0, 0, 0, 1);
		} else {
			emit_arithmetic(n_regs);
		}
	}
}

/* With all ten registers in use, the counters must save some. */
static void emit_function(int func, bool is_long)
{
	int n_regs = pick(2) ? 10 : 6 + pick(4);
	size_t jump;

	starts[func] = insns.len;
	if (!func)
		emit(BPF_LDX | BPF_MEM | BPF_W, 1, 1, offsetof(struct __sk_buff, len), 0);
	for (int reg = 0; reg < n_regs; reg++)
		emit(BPF_ALU64 | BPF_MOV | BPF_X, reg, 1, 0, 0);
	emit(BPF_STX | BPF_MEM | BPF_DW, 10, 1, -8, 0);
	if (is_long) {
		jump = emit(BPF_JMP | BPF_JSET | BPF_K, 1, 0, 0, 1);
		emit_statements(N_FUNCS, n_regs, 1);
		while (insns.len - jump < INT16_MAX)
			emit(BPF_ALU64 | BPF_ADD, 0, 0, 0, 1);
		land(jump);
	}
	emit_statements(func, n_regs, 0);
	if (func + 1 < N_FUNCS) {
		emit(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_CALL, 0, func + 1);
		emit(BPF_LDX | BPF_MEM | BPF_DW, 1, 10, -8, 0);
	}
	for (int reg = 1; reg < n_regs; reg++)
		if (func + 1 == N_FUNCS || reg == 1 || reg > 5)
			emit(BPF_ALU64 | BPF_ADD | BPF_X, 0, reg, 0, 0);
	emit(BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

static void generate(unsigned short number)
{
	memcpy(seed, (unsigned short[]){ 1, number, number }, sizeof(seed));
	insns.len = 0;
	for (int func = 0; func < N_FUNCS; func++)
		emit_function(func, !func && number % 25 == 0);
	for (size_t at = 0; at < insns.len; at++)
		if (insns.at[at].code == (BPF_JMP | BPF_CALL))
			insns.at[at].imm = (int)(starts[insns.at[at].imm] - at - 1);
}

static uint64_t calculate(int op, uint64_t value, uint64_t operand)
{
	return op == BPF_ADD ? value + operand :
	       op == BPF_SUB ? value - operand :
	       op == BPF_MUL ? value * operand :
	       op == BPF_XOR ? value ^ operand :
			       operand;
}

/* The program's own r1 is the packet's length, which its first instruction "loads". */
static uint64_t interpret(size_t at, uint64_t argument, uint64_t *counts)
{
	uint64_t regs[10] = { [1] = argument }, stack[8] = {};

	for (;; at++) {
		const struct bpf_insn *insn = &insns.at[at];
		int class = BPF_CLASS(insn->code), op = BPF_OP(insn->code);
		uint64_t imm = (int64_t)insn->imm;

		counts[at]++;
		if (class == BPF_ALU64)
			regs[insn->dst_reg] =
				calculate(op, regs[insn->dst_reg],
					  BPF_SRC(insn->code) ? regs[insn->src_reg] : imm);
		else if (class == BPF_LD)
			regs[insn->dst_reg] = imm | (uint64_t)insns.at[++at].imm << 32;
		else if (class == BPF_STX)
			stack[-insn->off / 8] = regs[insn->src_reg];
		else if (class == BPF_LDX && at)
			regs[insn->dst_reg] = stack[-insn->off / 8];
		else if (class == BPF_JMP && op == BPF_EXIT)
			return regs[0];
		else if (class == BPF_JMP && op == BPF_CALL)
			regs[0] = interpret(at + 1 + insn->imm, regs[1], counts);
		else if (class == BPF_JMP &&
			 (op == BPF_JA || (op == BPF_JSET && (regs[insn->dst_reg] & imm)) ||
			  (op == BPF_JNE && regs[insn->dst_reg] != imm)))
			at += insn->off;
	}
}

/* An old verifier finds a few of the programs too complex. That is no fault of the counting. */
static const char rejected[] = "the verifier rejects the original";

/* Returns NULL if all agrees. */
static const char *compare(const struct object_file *file, size_t *n_saving)
{
	cleanup(counted_object_close) struct counted_object object = {};
	struct load_request request = { .attr = { .prog_type = BPF_PROG_TYPE_SCHED_CLS,
						  .license = (uintptr_t)"GPL",
						  .insns = (uintptr_t)insns.at,
						  .insn_cnt = insns.len },
					.size = sizeof(request.attr) };
	auto_close int fd = counted_object_loader(&object).load(
		&object, file, bpf_object__next_program(file->object, NULL), &request);
	auto_free uint64_t *expected = xcalloc(insns.len, sizeof(*expected));
	auto_free uint64_t *counted = NULL;
	static struct error err;

	if (fd < 0)
		return rejected;
	if (object.programs.at[0]->refusal)
		return strncpy(err.message, object.programs.at[0]->refusal,
			       sizeof(err.message) - 1);
	for (uint32_t length = 64; length < 128; length++) {
		LIBBPF_OPTS(bpf_test_run_opts, test, .data_in = (char[128]){},
			    .data_size_in = length);

		if (bpf_prog_test_run_opts(fd, &test) ||
		    test.retval != (uint32_t)interpret(0, length, expected))
			return "the return value differs";
	}
	if (counted_object_read(&object, &err))
		return err.message;
	vec_each(block, &object.programs.at[0]->blocks)
		*n_saving += block->n_saved > 0;
	counted = counted_insns(object.programs.at[0], true);
	return memcmp(counted, expected, insns.len * sizeof(*counted)) ? "the counts differ" : NULL;
}

int main(int argc, char **argv)
{
	cleanup(object_file_close) struct object_file file = {};
	size_t agreed = 0, n_rejected = 0, n_saving = 0;
	struct error err;
	long first, count;

	if (argc != 4 || object_file_open(&file, argv[1], NULL, &err))
		return 2;
	first = strtol(argv[2], NULL, 10);
	count = strtol(argv[3], NULL, 10);
	for (long number = first; number < first + count; number++) {
		const char *fault;

		generate(number);
		fault = compare(&file, &n_saving);
		if (fault)
			printf("seed %ld: %s\n", number, fault);
		agreed += !fault;
		n_rejected += fault == rejected;
	}
	printf("%zu agree, and %zu counters save registers\n", agreed, n_saving);
	return agreed + n_rejected != (size_t)count;
}
