/* This machine's instructions as text, by capstone. */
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
 * Bytes that are no instruction come as ".byte". CODE lies at ADDRESS, and jumps show offsets from
 * it.
 */
int native_each(const unsigned char *code, size_t size, uint64_t address,
		void (*visit)(void *context, const struct native_insn *insn), void *context,
		struct error *err);
