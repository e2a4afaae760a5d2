/*
 * What every fuzzer includes. Each takes a line of NAME.seeds for a first input, with \n for a
 * newline.
 */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/alloc.h"
#include "print/out.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input up to its first NUL, in memory of just that size. The caller frees it. */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
	return must(strndup((const char *)data, size));
}

/* For output that nobody reads. */
static inline FILE *fuzz_sink(void)
{
	static FILE *sink;

	return sink = sink ?: must(fopen("/dev/null", "we"));
}

#define fuzz_assert(condition) ((condition) ? (void)0 : abort())
