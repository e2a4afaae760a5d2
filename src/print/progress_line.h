/* Progress on stderr, where that is a terminal and the work takes a while. */
#pragma once

#include <stdbool.h>

#include "base/progress.h"

struct progress_line {
	struct progress progress;
	uint64_t next;
	bool shown;
};

/*
 * Set BESIDE_OUTPUT if the command prints as it works. No progress is then shown if stdout is a
 * terminal too.
 */
struct progress *progress_start(struct progress_line *line, bool beside_output);

/* Wipes the line. */
void progress_end(struct progress_line *line);
