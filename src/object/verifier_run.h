/* Loads one program with a verifier log of our own. */
#pragma once

#include "object/verifier_log.h"

struct verifier_run {
	int fd; /* of the program, if it was accepted */
	char *log;
	struct verifier_stats stats;
};

#define VERIFIER_RUN_INIT { .fd = -1 }

/* Returns 0 or the kernel's errno. LEVEL is LOG_STATISTICS, LOG_LAST_PATH or both. */
int verifier_run(struct verifier_run *run, const struct load_request *request, uint32_t level);

/*
 * Fills DEPTHS with the bytes of stack that each function of the accepted program CODE uses.
 * Returns false if that is not known; each then gets the most that any function may use.
 */
bool verifier_run_stack_depths(const struct verifier_run *run, const struct linked_code *code,
			       uint32_t *depths);

void verifier_run_done(struct verifier_run *run);

/* True if this kernel keeps the end of a log that overflows. Older ones keep its start. */
bool log_rotates(void);

/* Returns a zeroed buffer for a log, and its size. The caller frees it. */
char *verifier_log_buffer(size_t *size);
