/* Instructions that Debian 12's clang and bpftool do not know. The encodings are RFC 9669's. */
#include "tests/unit/unit.h"

#include "code/insn.h"

static void each_has_the_verifiers_text(void **state)
{
	static const struct {
		struct bpf_insn insn;
		const char *text;
	} cases[] = {
		{ { .code = 0x3f, .dst_reg = 1, .src_reg = 2, .off = 1 }, "(3f) r1 s/= r2" },
		{ { .code = 0x94, .dst_reg = 1, .src_reg = 0, .off = 1, .imm = -3 },
		  "(94) w1 s%= -3" },
		{ { .code = 0xbf, .dst_reg = 1, .src_reg = 2, .off = 8 }, "(bf) r1 = (s8)r2" },
		{ { .code = 0xbc, .dst_reg = 1, .src_reg = 2, .off = 16 }, "(bc) w1 = (s16)w2" },
		{ { .code = 0xbf, .dst_reg = 1, .src_reg = 2, .off = 32 }, "(bf) r1 = (s32)r2" },
		{ { .code = 0x91, .dst_reg = 1, .src_reg = 2, .off = -4 },
		  "(91) r1 = *(s8 *)(r2 -4)" },
		{ { .code = 0x89, .dst_reg = 1, .src_reg = 2, .off = 0 },
		  "(89) r1 = *(s16 *)(r2 +0)" },
		{ { .code = 0x81, .dst_reg = 1, .src_reg = 2, .off = 4 },
		  "(81) r1 = *(s32 *)(r2 +4)" },
		{ { .code = 0xd7, .dst_reg = 1, .src_reg = 0, .off = 0, .imm = 16 },
		  "(d7) r1 = bswap16 r1" },
		{ { .code = 0xdc, .dst_reg = 1, .src_reg = 0, .off = 0, .imm = 64 },
		  "(dc) r1 = be64 r1" },
		{ { .code = 0xd4, .dst_reg = 1, .src_reg = 0, .off = 0, .imm = 32 },
		  "(d4) r1 = le32 r1" },
		{ { .code = 0x06, .dst_reg = 0, .src_reg = 0, .off = 0, .imm = -70000 },
		  "(06) gotol pc-70000" },
		{ { .code = 0xe5, .dst_reg = 0, .src_reg = 0, .off = 3 }, "(e5) may_goto pc+3" },
		{ { .code = 0xdb, .dst_reg = 1, .src_reg = 2, .off = 8, .imm = 0x50 },
		  "(db) lock *(u64 *)(r1 +8) &= r2" },
		{ { .code = 0xc3, .dst_reg = 1, .src_reg = 2, .off = 0, .imm = 0xa1 },
		  "(c3) r2 = atomic_fetch_xor((u32 *)(r1 +0), r2)" },
		{ { .code = 0xdb, .dst_reg = 1, .src_reg = 2, .off = 0, .imm = 0xe1 },
		  "(db) r2 = atomic64_xchg((u64 *)(r1 +0), r2)" },
		{ { .code = 0xdb, .dst_reg = 1, .src_reg = 2, .off = 0, .imm = 0xf1 },
		  "(db) r0 = atomic64_cmpxchg((u64 *)(r1 +0), r0, r2)" },
		{ { .code = 0xd3, .dst_reg = 1, .src_reg = 2, .off = 0, .imm = 0x100 },
		  "(d3) r1 = load_acquire((u8 *)(r2 +0))" },
		{ { .code = 0xcb, .dst_reg = 1, .src_reg = 2, .off = 0, .imm = 0x110 },
		  "(cb) store_release((u16 *)(r1 +0), r2)" },
		{ { .code = 0x48, .dst_reg = 0, .src_reg = 3, .off = 0, .imm = 14 },
		  "(48) r0 = *(u16 *)skb[r3 + 14]" },
		{ { .code = 0xbf, .dst_reg = 1, .src_reg = 2, .off = -1 },
		  "(bf) r1 = &(void __percpu *)(r2)" },
		{ { .code = 0xbf, .dst_reg = 1, .src_reg = 2, .off = 1, .imm = 1 },
		  "(bf) r1 = addr_space_cast(r2, 0, 1)" },
		{ { .code = 0xff }, "(ff) unknown" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		char text[INSN_TEXT_SIZE];

		insn_text(&cases[i].insn, NULL, true, text);
		assert_string_equal(text, cases[i].text);
	}
}

static void a_long_jump_takes_its_distance_from_the_immediate(void **state)
{
	bool conditional;
	long distance;

	assert_true(insn_jumps(&(struct bpf_insn){ 0x06, .imm = 70000 }, &distance, &conditional));
	assert_int_equal(distance, 70000);
	assert_false(conditional);
}

RUN_TESTS(TEST(each_has_the_verifiers_text),
	  TEST(a_long_jump_takes_its_distance_from_the_immediate))
