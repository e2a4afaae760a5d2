/* The samples in one program, by the task that caused the run. */
#pragma once

#include "profile/opts.h"
#include "profile/tally.h"
#include "symbols/symbolizer.h"

struct sample_count {
	uint64_t samples, total;
};

struct task_samples {
	struct keyset keys; /* of struct run_key */
	VEC(struct task_count {
		char comm[16];
		struct sample_count metrics[MAX_METRICS + 1];
	}) tasks; /* for each key */
};

/*
 * The counts, one for each metric, that SAMPLE belongs in. NULL if there are too many tasks, or if
 * they are grouped by name and this one's name is unknown.
 */
struct sample_count *task_samples_of(struct task_samples *samples, enum group_by by,
				     const struct symbolizer *symbolizer,
				     const struct sample *sample);

void task_samples_done(struct task_samples *samples);
