/* This machine's instructions as text, by capstone. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct native_insn {
	size_t offset, size;
	const char *operation, *operands; /* in AT&T's order on x86-64 */
};

/* Bytes that are no instruction come as ".byte". Jumps show offsets from CODE. */
int native_each(const unsigned char *code, size_t size,
		void (*visit)(void *context, const struct native_insn *insn), void *context,
		struct error *err);
