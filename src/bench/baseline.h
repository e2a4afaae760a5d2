/*
 * A benchmark's result, kept in a file to compare a later one with. docs/bench.md has the format.
 */
#pragma once

#include "bench/bench.h"

#define BASELINE_FORMAT "bpfgauge-bench-baseline"
#define BASELINE_VERSION 1

enum circumstance {
	ON_KERNEL,
	ON_CPU,
	ON_INPUT,
	N_CIRCUMSTANCES
};

extern const char *const circumstance_names[N_CIRCUMSTANCES];

struct baseline {
	char name[FULL_NAME_SIZE];
	struct timing timing;
	char *circumstances[N_CIRCUMSTANCES];
};

/* Fills BASELINE from the result of the last target. */
void baseline_of(struct baseline *baseline, const struct bench *bench);

void baseline_write(const struct baseline *baseline, FILE *file);
int baseline_read(struct baseline *baseline, const char *path, struct error *err);
void baseline_done(struct baseline *baseline);

bool circumstance_differs(const struct baseline *then, const struct baseline *now,
			  enum circumstance which);
