/*
 * Reading the verifier's log: its statistics, and why it rejected a program. The log's format is
 * not a stable interface, so whatever is not found in it is reported as unknown.
 */
#pragma once

#include "base/error.h"
#include "object/linked_code.h"

/* The bits of the log's level. */
enum {
	LOG_LAST_PATH = 1,
	LOG_EVERY_VISIT = 2,
	LOG_STATISTICS = 4,
	LOG_KEEP_START = 8, /* of a log that overflows; only for a kernel that rotates its log */
};

/* The largest log that the kernel accepts. Only the pages that it writes to take memory. */
#define LARGEST_LOG ((1 << 30) - 1)

struct verifier_stats {
	bool known;
	uint64_t insns, states;
	uint64_t limit;		    /* on INSNS; 0 if the kernel has none */
	VEC(uint32_t) stack_depths; /* in bytes, for each function that is not dead code */
};

void verifier_stats_parse(struct verifier_stats *stats, const char *log);

#define NO_INSN SIZE_MAX

struct rejection {
	size_t insn; /* or NO_INSN */
	char reason[512];
	const char *advice; /* what to change; NULL for a reason that we do not know */
};

/* Returns false if the log gives no reason, as when the kernel refused before it read any code. */
bool rejection_parse(struct rejection *rejection, const char *log);

/* The source line that the rejection is about, or NULL. */
const struct linked_line *rejection_line(const struct rejection *rejection,
					 const struct linked_code *code);

/* Describes the rejection of CODE, which is a program of the object at PATH. The
 * detail is the end of LOG, and then the source line. */
void rejection_describe(const struct rejection *rejection, const struct linked_code *code,
			const char *path, const char *log, struct error *err);

/* For the line "12: (b7) r0 = 0", returns 12. For any other kind of line, returns NO_INSN. */
size_t log_line_insn(const char *line);

/* The number that follows LABEL on this line, or 0. */
uint64_t log_number_after(const char *line, const char *label);
