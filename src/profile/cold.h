/*
 * The overhead of measuring a program that runs seldom.
 *
 * The usual calibration runs an empty program in a tight loop, with the measuring code in the CPU's
 * caches. Between the runs of a real program, other work evicts that code. So the empty program is
 * also run one time after a gap, in which we sleep and then evict all that we can.
 */
#pragma once

#include "kernel/test_run.h"
#include "profile/overhead.h"

/* Gives each reading's value for the one run since the last call, or NAN. */
typedef int cold_reader(void *context, double *values, struct error *err);

/* Fills in the cold part of COUNT overheads, one for each reading. */
int cold_calibrate(struct overhead *overheads, size_t count, const struct empty *empty,
		   cold_reader *read, void *context, struct error *err);

/* The most that the overhead is if GAP ns pass between runs; or NAN. */
double cold_overhead(const struct overhead *overhead, double gap);
