/* Failures by map, error, program and source line, from the call chains that the probes noted. */
#pragma once

#include "base/keyset.h"
#include "map_errors/failure_probes.h"
#include "symbols/code_map.h"

struct failure {
	uint32_t map_id, error;
	uint32_t prog_id; /* 0 for a system call, or if the program is not known */
	uint32_t line;
	char *map_name, *prog_name, *file, *source; /* each may be NULL */
	uint64_t count;
};

/* Call failures_open(), and failures_read() often, so that programs are seen before they go. */
struct failures {
	VEC(struct failure) all;

	bool has_code; /* false if the kernel hides its addresses */
	struct code_map code;
	struct ids progs; /* those in CODE, and our own, which are not added to it */

	/* The sites of the current probes, and for each what it has added so far. */
	struct keyset sites;
	VEC(struct site_count {
		size_t failure;
		uint64_t count;
	}) counts;
};

void failures_open(struct failures *failures);

/* Call this before each new set of probes is read. */
void failures_start_window(struct failures *failures);

int failures_read(struct failures *failures, const struct failure_probes *probes,
		  struct error *err);

void failures_close(struct failures *failures);
