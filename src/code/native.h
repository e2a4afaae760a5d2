/* Disassembles native machine code with capstone. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct native_insn {
	size_t offset, size;
	const char *operation, *operands; /* in AT&T's order on x86-64 */
	uint64_t target; /* the address that it calls, or jumps to outside the code; or 0 */
};

/*
 * Calls VISIT for each instruction. Bytes that cannot be decoded are reported as ".byte". ADDRESS
 * is the address of CODE, and jump operands are offsets from it.
 */
int native_each(const unsigned char *code, size_t size, uint64_t address,
		void (*visit)(void *context, const struct native_insn *insn), void *context,
		struct error *err);
