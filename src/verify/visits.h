/*
 * Counts the verifier's visits to each instruction, from its most detailed log. That log can be
 * hundreds of megabytes long, so a thread reads it, and frees it, while the kernel is still
 * writing.
 */
#pragma once

#include "base/error.h"
#include "kernel/load_hook.h"

struct visit_counter {
	uint64_t *each; /* for each position */
	size_t count;	/* of positions */
	bool in_trace;	/* the log also has listings, whose lines look like visits */
};

/* LINE ends with a newline or a NUL. */
void visit_counter_add_line(struct visit_counter *counter, const char *line);

/* Verifies the program again. EACH has an element for each of its positions. */
int visits_count(uint64_t *each, const struct load_request *request, struct error *err);
