/*
 * Counts the verifier's visits to each instruction, from its most detailed log. That log can be
 * hundreds of megabytes long, so a thread reads it, and frees it, while the kernel is still
 * writing.
 */
#pragma once

#include "base/error.h"
#include "object/verifier_run.h"

struct visit_counter {
	uint64_t *each; /* for each position */
	size_t count;	/* of positions */
	bool in_trace;	/* the log also has listings, whose lines look like visits */
};

/* LINE ends with a newline or a NUL. */
void visit_counter_add_line(struct visit_counter *counter, const char *line);

/*
 * Like verifier_run(), whose result goes to *CAUSE, but RUN gets no log. EACH has an element for
 * each of the program's positions.
 */
int visits_count(uint64_t *each, struct verifier_run *run, int *cause,
		 const struct load_request *request, struct error *err);
