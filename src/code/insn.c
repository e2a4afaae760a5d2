#include "code/insn.h"

#include <stdint.h>

#include "base/alloc.h"
#include "base/text.h"

/* These are newer than our headers. */
#define MODE_SIGN_EXTEND 0x80
#define JUMP_MAYBE 0xe0

/* Only the verifier writes these. */
#define MODE_BARRIER 0xc0
#define MOVE_PER_CPU (-1)
#define MOVE_CAST 1

#define PUT(...) text_append(text, INSN_TEXT_SIZE, __VA_ARGS__)

static const char *const operators[16] = {
	[BPF_ADD >> 4] = "+=",	[BPF_SUB >> 4] = "-=",	[BPF_MUL >> 4] = "*=",
	[BPF_DIV >> 4] = "/=",	[BPF_OR >> 4] = "|=",	[BPF_AND >> 4] = "&=",
	[BPF_LSH >> 4] = "<<=", [BPF_RSH >> 4] = ">>=", [BPF_MOD >> 4] = "%=",
	[BPF_XOR >> 4] = "^=",	[BPF_MOV >> 4] = "=",	[BPF_ARSH >> 4] = "s>>=",
};

static const char *const comparisons[16] = {
	[BPF_JEQ >> 4] = "==",	 [BPF_JGT >> 4] = ">",	  [BPF_JGE >> 4] = ">=",
	[BPF_JSET >> 4] = "&",	 [BPF_JNE >> 4] = "!=",	  [BPF_JSGT >> 4] = "s>",
	[BPF_JSGE >> 4] = "s>=", [BPF_JLT >> 4] = "<",	  [BPF_JLE >> 4] = "<=",
	[BPF_JSLT >> 4] = "s<",	 [BPF_JSLE >> 4] = "s<=",
};

static int bits_of(const struct bpf_insn *insn)
{
	static const int bits[] = {
		[BPF_W >> 3] = 32, [BPF_H >> 3] = 16, [BPF_B >> 3] = 8, [BPF_DW >> 3] = 64
	};

	return bits[BPF_SIZE(insn->code) >> 3];
}

static void put_move(const struct bpf_insn *insn, char reg, bool exact, char *text)
{
	if (insn->off >= 8)
		PUT("%c%d = (s%d)%c%d", reg, insn->dst_reg, insn->off, reg, insn->src_reg);
	else if (exact && insn->off == MOVE_PER_CPU)
		PUT("r%d = &(void __percpu *)(r%d)", insn->dst_reg, insn->src_reg);
	else if (exact && insn->off == MOVE_CAST)
		PUT("r%d = addr_space_cast(r%d, %u, %u)", insn->dst_reg, insn->src_reg,
		    (uint32_t)insn->imm >> 16, (uint32_t)insn->imm & 0xffff);
	else
		PUT("%c%d = %c%d", reg, insn->dst_reg, reg, insn->src_reg);
}

static void put_arithmetic(const struct bpf_insn *insn, bool exact, char *text)
{
	bool wide = BPF_CLASS(insn->code) == BPF_ALU64, by_register = BPF_SRC(insn->code) == BPF_X;
	int op = BPF_OP(insn->code), dst = insn->dst_reg;
	const char *sign = (op == BPF_DIV || op == BPF_MOD) && insn->off == 1 ? "s" : "";
	char reg = wide ? 'r' : 'w';

	if (op == BPF_END)
		PUT("r%d = %s%d r%d", dst,
		    wide	? "bswap" :
		    by_register ? "be" :
				  "le",
		    insn->imm, dst);
	else if (op == BPF_NEG)
		PUT("%c%d = -%c%d", reg, dst, reg, dst);
	else if (op == BPF_MOV && by_register)
		put_move(insn, reg, exact, text);
	else if (operators[op >> 4] && by_register)
		PUT("%c%d %s%s %c%d", reg, dst, sign, operators[op >> 4], reg, insn->src_reg);
	else if (operators[op >> 4])
		PUT("%c%d %s%s %d", reg, dst, sign, operators[op >> 4], insn->imm);
}

static void put_atomic(const struct bpf_insn *insn, char *text)
{
	static const char *const names[16] = { [BPF_ADD >> 4] = "add",
					       [BPF_AND >> 4] = "and",
					       [BPF_OR >> 4] = "or",
					       [BPF_XOR >> 4] = "xor" };
	const char *name = insn->imm & ~(0xf0 | BPF_FETCH) ? NULL : names[insn->imm >> 4];
	const char *width = bits_of(insn) == 64 ? "64" : "";
	char address[48];
	int src = insn->src_reg;

	snprintf(address, sizeof(address), "(u%d *)(r%d %+d)", bits_of(insn),
		 insn->imm == LOAD_ACQUIRE ? src : insn->dst_reg, insn->off);
	if (name && (insn->imm & BPF_FETCH))
		PUT("r%d = atomic%s_fetch_%s(%s, r%d)", src, width, name, address, src);
	else if (name)
		PUT("lock *%s %s r%d", address, operators[insn->imm >> 4], src);
	else if (insn->imm == BPF_XCHG)
		PUT("r%d = atomic%s_xchg(%s, r%d)", src, width, address, src);
	else if (insn->imm == BPF_CMPXCHG)
		PUT("r0 = atomic%s_cmpxchg(%s, r0, r%d)", width, address, src);
	else if (insn->imm == LOAD_ACQUIRE)
		PUT("r%d = load_acquire(%s)", insn->dst_reg, address);
	else if (insn->imm == STORE_RELEASE)
		PUT("store_release(%s, r%d)", address, src);
}

/*
 * In translated code from the kernel, the immediate holds the map's id instead of its descriptor.
 */
static void put_constant(const struct bpf_insn *insn, char *text)
{
	uint32_t low = insn[0].imm, high = insn[1].imm;

	PUT("r%d = ", insn->dst_reg);
	if (insn->src_reg == BPF_PSEUDO_MAP_FD)
		PUT("map[id:%u]", low);
	else if (insn->src_reg == BPF_PSEUDO_MAP_VALUE)
		PUT("map[id:%u][0]+%u", low, high);
	else if (insn->src_reg == BPF_PSEUDO_MAP_IDX_VALUE)
		PUT("map[idx:%u]+%u", low, high);
	else if (insn->src_reg == BPF_PSEUDO_FUNC)
		PUT("subprog[%+d]", insn->imm);
	else
		PUT("0x%llx", (unsigned long long)high << 32 | low);
}

static void put_memory(const struct bpf_insn *insn, char *text)
{
	int bits = bits_of(insn), dst = insn->dst_reg, src = insn->src_reg;

	switch (BPF_CLASS(insn->code) | BPF_MODE(insn->code)) {
	case BPF_LD | BPF_IMM:
		if (bits == 64)
			put_constant(insn, text);
		break;
	case BPF_LD | BPF_ABS:
		PUT("r0 = *(u%d *)skb[%d]", bits, insn->imm);
		break;
	case BPF_LD | BPF_IND:
		PUT("r0 = *(u%d *)skb[r%d + %d]", bits, src, insn->imm);
		break;
	case BPF_LDX | BPF_MEM:
	case BPF_LDX | MODE_SIGN_EXTEND:
		PUT("r%d = *(%c%d *)(r%d %+d)", dst, BPF_MODE(insn->code) == BPF_MEM ? 'u' : 's',
		    bits, src, insn->off);
		break;
	case BPF_ST | BPF_MEM:
		PUT("*(u%d *)(r%d %+d) = %d", bits, dst, insn->off, insn->imm);
		break;
	case BPF_ST | MODE_BARRIER:
		PUT("nospec");
		break;
	case BPF_STX | BPF_MEM:
		PUT("*(u%d *)(r%d %+d) = r%d", bits, dst, insn->off, src);
		break;
	case BPF_STX | BPF_ATOMIC:
		put_atomic(insn, text);
		break;
	default:
		break;
	}
}

bool insn_jumps(const struct bpf_insn *insn, long *distance, bool *conditional)
{
	int class = BPF_CLASS(insn->code), op = BPF_OP(insn->code);

	*distance = insn->code == (BPF_JMP32 | BPF_JA) ? insn->imm : insn->off;
	*conditional = op != BPF_JA;
	return (class == BPF_JMP || class == BPF_JMP32) && op != BPF_CALL && op != BPF_EXIT;
}

bool insn_falls_through(const struct bpf_insn *insn)
{
	bool conditional;
	long distance;

	return insn_jumps(insn, &distance, &conditional) ? conditional :
							   insn->code != (BPF_JMP | BPF_EXIT);
}

/* For a BPF-to-BPF call, the verifier has moved the relative target from imm to off. */
static void put_call(const struct bpf_insn *insn, const char *callee, char *text)
{
	if (insn->src_reg == BPF_PSEUDO_CALL)
		PUT("call pc%+d%s%s", insn->off, callee ? "#" : "", callee ?: "");
	else
		PUT("call %s#%d",
		    (insn->src_reg ? NULL : helper_name(insn->imm)) ?:
			    callee				    ?:
								      "unknown",
		    insn->imm);
}

static void put_jump(const struct bpf_insn *insn, const char *callee, char *text)
{
	const char *comparison = comparisons[BPF_OP(insn->code) >> 4];
	char reg = BPF_CLASS(insn->code) == BPF_JMP ? 'r' : 'w';

	if (insn->code == (BPF_JMP | BPF_CALL))
		put_call(insn, callee, text);
	else if (insn->code == (BPF_JMP | BPF_EXIT))
		PUT("exit");
	else if (insn->code == (BPF_JMP | BPF_JA))
		PUT("goto pc%+d", insn->off);
	else if (insn->code == (BPF_JMP | BPF_JA | BPF_X))
		PUT("gotox r%d", insn->dst_reg);
	else if (insn->code == (BPF_JMP32 | BPF_JA))
		PUT("gotol pc%+d", insn->imm);
	else if (insn->code == (BPF_JMP | JUMP_MAYBE))
		PUT("may_goto pc%+d", insn->off);
	else if (comparison && BPF_SRC(insn->code) == BPF_X)
		PUT("if %c%d %s %c%d goto pc%+d", reg, insn->dst_reg, comparison, reg,
		    insn->src_reg, insn->off);
	else if (comparison)
		PUT("if %c%d %s 0x%x goto pc%+d", reg, insn->dst_reg, comparison, insn->imm,
		    insn->off);
}

void insn_text(const struct bpf_insn *insn, const char *callee, bool exact,
	       char text[INSN_TEXT_SIZE])
{
	int class = BPF_CLASS(insn->code),
	    start = snprintf(text, INSN_TEXT_SIZE, "(%02x) ", insn->code);

	if (class == BPF_ALU || class == BPF_ALU64)
		put_arithmetic(insn, exact, text);
	else if (class == BPF_JMP || class == BPF_JMP32)
		put_jump(insn, callee, text);
	else
		put_memory(insn, text);
	if (!text[start])
		PUT("unknown");
}

void insn_text_unverified(const struct bpf_insn *insn, char text[INSN_TEXT_SIZE])
{
	bool is_wide = insn_slots(insn) == 2;

	snprintf(text, INSN_TEXT_SIZE, "(%02x) ", insn->code);
	if (insn->code == (BPF_JMP | BPF_CALL) && insn->src_reg == BPF_PSEUDO_CALL)
		PUT("call pc%+d", insn->imm);
	else if (is_wide && insn->src_reg == BPF_PSEUDO_MAP_FD)
		PUT("r%d = map", insn->dst_reg);
	else if (is_wide && insn->src_reg == BPF_PSEUDO_MAP_VALUE)
		PUT("r%d = map[0]+%d", insn->dst_reg, insn[1].imm);
	else
		insn_text(insn, NULL, true, text);
}
