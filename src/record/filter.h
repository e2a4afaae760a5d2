/* A sample filter's expression, such as "addr >= 0x10000, pid == 42 || cpu == 1". */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "skeleton/sample.h"

struct filter {
	struct condition conditions[MAX_CONDITIONS];
	size_t count;
	uint64_t needs; /* PERF_SAMPLE_ bits */
};

/*
 * Parses TEXT and adds its conditions to FILTER; earlier conditions must hold too. On a syntax
 * error, err->detail shows the position with a caret.
 */
int filter_parse(struct filter *filter, const char *text, struct error *err);
