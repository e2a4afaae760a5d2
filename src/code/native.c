#include "code/native.h"

#include "base/alloc.h"
#include "base/library.h"
#include "base/number.h"
#include "base/text.h"

#ifdef HAVE_CAPSTONE

#include <capstone/capstone.h>

#if defined(__x86_64__)
#define MACHINE CS_ARCH_X86, CS_MODE_64
#define SYNTAX CS_OPT_SYNTAX_ATT
#else
#define MACHINE CS_ARCH_ARM64, CS_MODE_ARM
#define SYNTAX CS_OPT_SYNTAX_DEFAULT
#endif

/* On arm64 a far call goes through a register, which the moves before it fill 16 bits at a time. */
static uint64_t target_of(const cs_insn *insn, uint64_t address, size_t size, uint64_t *constant)
{
	static const char *const direct[] = { "callq", "jmp", "bl", "b" };
	uint64_t offset, bits, mask;
	uint32_t word;

	memcpy(&word, insn->bytes, sizeof(word));
	mask = UINT64_C(0xffff) << 16 * (word >> 21 & 3);
	bits = (word >> 5 & 0xffff) * (mask & -mask);
	if (streq(insn->mnemonic, "movn") || streq(insn->mnemonic, "movk"))
		*constant = streq(insn->mnemonic, "movn") ? ~bits : (*constant & ~mask) | bits;
	if (streq(insn->mnemonic, "blr"))
		return *constant;
	for (size_t i = 0; i < ARRAY_SIZE(direct); i++)
		if (streq(insn->mnemonic, direct[i]) &&
		    !parse_u64(insn->op_str + (*insn->op_str == '#'), 0, UINT64_MAX, &offset) &&
		    offset >= size)
			return address + offset;
	return 0;
}

int native_each(const unsigned char *code, size_t size, uint64_t address,
		void (*visit)(void *context, const struct native_insn *insn), void *context,
		struct error *err)
{
	uint64_t constant = 0;
	cs_insn *insns;
	size_t count;
	csh handle;

	if (!library_open(HAVE_CAPSTONE) || DYNAMIC(cs_open)(MACHINE, &handle))
		return fail_no_library(err, "capstone", "showing machine code");
	DYNAMIC(cs_option)(handle, CS_OPT_SYNTAX, SYNTAX);
	DYNAMIC(cs_option)(handle, CS_OPT_SKIPDATA, CS_OPT_ON);
	count = DYNAMIC(cs_disasm)(handle, code, size, 0, 0, &insns);
	for (size_t i = 0; i < count; i++)
		visit(context, &(struct native_insn){
				       .offset = insns[i].address,
				       .size = insns[i].size,
				       .operation = insns[i].mnemonic,
				       .operands = insns[i].op_str,
				       .target = target_of(&insns[i], address, size, &constant) });
	if (count)
		DYNAMIC(cs_free)(insns, count);
	DYNAMIC(cs_close)(&handle);
	return 0;
}

#else

int native_each(const unsigned char *code, size_t size, uint64_t address,
		void (*visit)(void *context, const struct native_insn *insn), void *context,
		struct error *err)
{
	return fail_no_library(err, "capstone", "showing machine code");
}

#endif
