/* Instructions that Debian 12's clang and bpftool do not know. The encodings are RFC 9669's. */
#include "tests/unit/unit.h"

#include "code/insn.h"

static void each_has_the_verifiers_text(void **state)
{
	static const struct {
		struct bpf_insn insn;
		const char *text;
	} cases[] = {
		{ { 0x3f, 1, 2, 1 }, "(3f) r1 s/= r2" },
		{ { 0x94, 1, 0, 1, -3 }, "(94) w1 s%= -3" },
		{ { 0xbf, 1, 2, 8 }, "(bf) r1 = (s8)r2" },
		{ { 0xbc, 1, 2, 16 }, "(bc) w1 = (s16)w2" },
		{ { 0xbf, 1, 2, 32 }, "(bf) r1 = (s32)r2" },
		{ { 0x91, 1, 2, -4 }, "(91) r1 = *(s8 *)(r2 -4)" },
		{ { 0x89, 1, 2, 0 }, "(89) r1 = *(s16 *)(r2 +0)" },
		{ { 0x81, 1, 2, 4 }, "(81) r1 = *(s32 *)(r2 +4)" },
		{ { 0xd7, 1, 0, 0, 16 }, "(d7) r1 = bswap16 r1" },
		{ { 0xdc, 1, 0, 0, 64 }, "(dc) r1 = be64 r1" },
		{ { 0xd4, 1, 0, 0, 32 }, "(d4) r1 = le32 r1" },
		{ { 0x06, 0, 0, 0, -70000 }, "(06) gotol pc-70000" },
		{ { 0xe5, 0, 0, 3 }, "(e5) may_goto pc+3" },
		{ { 0xdb, 1, 2, 8, 0x50 }, "(db) lock *(u64 *)(r1 +8) &= r2" },
		{ { 0xc3, 1, 2, 0, 0xa1 }, "(c3) r2 = atomic_fetch_xor((u32 *)(r1 +0), r2)" },
		{ { 0xdb, 1, 2, 0, 0xe1 }, "(db) r2 = atomic64_xchg((u64 *)(r1 +0), r2)" },
		{ { 0xdb, 1, 2, 0, 0xf1 }, "(db) r0 = atomic64_cmpxchg((u64 *)(r1 +0), r0, r2)" },
		{ { 0xd3, 1, 2, 0, 0x100 }, "(d3) r1 = load_acquire((u8 *)(r2 +0))" },
		{ { 0xcb, 1, 2, 0, 0x110 }, "(cb) store_release((u16 *)(r1 +0), r2)" },
		{ { 0x48, 0, 3, 0, 14 }, "(48) r0 = *(u16 *)skb[r3 + 14]" },
		{ { 0xbf, 1, 2, -1 }, "(bf) r1 = &(void __percpu *)(r2)" },
		{ { 0xbf, 1, 2, 1, 1 }, "(bf) r1 = addr_space_cast(r2, 0, 1)" },
		{ { 0xff }, "(ff) unknown" },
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
