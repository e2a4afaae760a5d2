/* A callback through which a long operation reports its progress. */
#pragma once

#include <stdint.h>

struct progress {
	void (*show)(struct progress *progress, const char *doing, uint64_t done, uint64_t total);
};

/* PROGRESS may be NULL. TOTAL is 0 if unknown. */
static inline void progress_update(struct progress *progress, const char *doing, uint64_t done,
				   uint64_t total)
{
	if (progress && progress->show)
		progress->show(progress, doing, done, total);
}
