/* Timing one or two programs by the kernel's test run. An empty program takes turns with them. */
#pragma once

#include "bench/state.h"

/* Pins us to a CPU, and loads the programs. */
int bench_open(struct bench *bench, struct error *err);

/* Runs each packet once, to see what comes of it. */
int bench_dry_run(struct bench *bench, struct error *err);

/* Repeats rounds until the figures are tight, or for LIMIT ns. */
int bench_time(struct bench *bench, uint64_t limit, struct error *err);

/* Where probes and a PMU allow. */
void bench_count_instructions(struct bench *bench);

void bench_close(struct bench *bench);
