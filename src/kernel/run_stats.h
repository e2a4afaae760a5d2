/* The kernel's own count of a program's runs and their time. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct run_stats {
	uint64_t runs;
	uint64_t time_ns;
	uint64_t skipped; /* because the program was running on that CPU already */
};

/*
 * Enables run-time statistics for all programs, and returns a descriptor. They stay enabled until
 * the last such descriptor is closed.
 */
int run_stats_enable(struct error *err);

/* Counts over one or more windows. For a program that has gone, pass a negative descriptor. */
struct run_counter {
	struct run_stats total;
	struct run_stats last_read; /* the kernel's counts since the program was loaded */
	bool open;
};

void run_counter_open(struct run_counter *counter, int prog_fd);
void run_counter_close(struct run_counter *counter, int prog_fd);
struct run_stats run_counter_read(struct run_counter *counter, int prog_fd);
