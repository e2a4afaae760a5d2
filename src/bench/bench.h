/*
 * Times one or two programs, the targets, with the kernel's BPF_PROG_TEST_RUN.
 *
 * A benchmark is a series of short rounds (round.h). Each round alternates between the targets
 * (target.h) and an empty program of the same type, whose time is subtracted as overhead. verdict.h
 * turns the rounds into estimates and a verdict, and baseline.h saves a result for later
 * comparison. workload.h is the other kind of benchmark, which times a command.
 *
 * Start from BENCH_INIT and set the inputs in struct bench (state.h). Then call bench_open(),
 * bench_check(), bench_dry_run(), bench_time() and bench_count_instructions(), in that order.
 * bench_close() releases the programs, packets, context and results. The target specs and the setup
 * belong to the caller.
 */
#pragma once

#include "bench/state.h"

/* Binds this process to its current CPU, and loads the programs. */
int bench_open(struct bench *bench, struct error *err);

/* Fails if a map that is to be restored does not exist, and warns of what the timing will miss. */
int bench_check(const struct bench *bench, struct error *err);

/* Warns of each program array of PROG that is empty. */
int warn_of_empty_prog_arrays(const struct prog *prog, struct error *err);

/*
 * Runs each packet once, records the return values and outputs, and drops packets that the kernel
 * refuses.
 */
int bench_dry_run(struct bench *bench, struct error *err);

/*
 * Repeats rounds until the estimates are precise enough, or for LIMIT ns. If loading is so slow
 * that this leaves too few rounds for a verdict, only the time in test runs counts towards LIMIT.
 */
int bench_time(struct bench *bench, uint64_t limit, struct error *err);

/* Counts the instructions per run, if probes and a PMU are available. */
void bench_count_instructions(struct bench *bench);

void bench_close(struct bench *bench);
