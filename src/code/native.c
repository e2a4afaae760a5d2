#include "code/native.h"

#include "base/library.h"

#ifdef HAVE_CAPSTONE

#include <capstone/capstone.h>

#if defined(__x86_64__)
#define MACHINE CS_ARCH_X86, CS_MODE_64
#define SYNTAX CS_OPT_SYNTAX_ATT
#else
#define MACHINE CS_ARCH_ARM64, CS_MODE_ARM
#define SYNTAX CS_OPT_SYNTAX_DEFAULT
#endif

int native_each(const unsigned char *code, size_t size,
		void (*visit)(void *context, const struct native_insn *insn), void *context,
		struct error *err)
{
	cs_insn *insns;
	size_t count;
	csh handle;

	if (!library_open(HAVE_CAPSTONE) || DYNAMIC(cs_open)(MACHINE, &handle))
		return fail_no_library(err, "capstone", "showing machine code");
	DYNAMIC(cs_option)(handle, CS_OPT_SYNTAX, SYNTAX);
	DYNAMIC(cs_option)(handle, CS_OPT_SKIPDATA, CS_OPT_ON);
	count = DYNAMIC(cs_disasm)(handle, code, size, 0, 0, &insns);
	for (size_t i = 0; i < count; i++)
		visit(context, &(struct native_insn){ insns[i].address, insns[i].size,
						      insns[i].mnemonic, insns[i].op_str });
	if (count)
		DYNAMIC(cs_free)(insns, count);
	DYNAMIC(cs_close)(&handle);
	return 0;
}

#else

int native_each(const unsigned char *code, size_t size,
		void (*visit)(void *context, const struct native_insn *insn), void *context,
		struct error *err)
{
	return fail_no_library(err, "capstone", "showing machine code");
}

#endif
