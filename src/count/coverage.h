/* Which source lines ran, and how often. */
#pragma once

#include "costs/costs.h"

struct coverage {
	struct covered_line {
		const struct linked_line *line;
		uint64_t count;
		const struct linked_func *func; /* this and the next tell a line's copies apart */
		const struct inlined_call *inlined;
	} *at;
	size_t len, cap;
};

/* EACH has a count for each position in CODE. */
void coverage_add(struct coverage *coverage, const struct linked_code *code,
		  const struct inlines *inlines, const uint64_t *each);

/*
 * Leaves one element for each line, in order of file and number. A line ran as often as its busiest
 * instruction, added up over the places where it was inlined.
 */
void coverage_finish(struct coverage *coverage);

size_t coverage_lines_run(const struct coverage *coverage);

/* In the format of lcov's tracefiles. */
void coverage_write_lcov(const struct coverage *coverage, FILE *file);

/* Such as "fw.c:12,30-33 parse.h:7", or an empty string. The caller frees it. */
char *coverage_never_run(const struct coverage *coverage);
