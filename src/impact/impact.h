/*
 * "prog impact": all the CPU time that BPF takes, from a command or from the machine.
 *
 * The whole machine is sampled (samples.h). A sample counts for the innermost BPF program in its
 * call chain, or for a hook if the chain has one of the hook's kernel functions first
 * (hook_kinds.h). A hook's time is then divided among the programs that are attached to it
 * (shares.h). Meanwhile a light profile reads the kernel's statistics. They give the rate of each
 * program's runs, and the time of programs that run with interrupts off, where no sample lands.
 *
 * Call impact_measure(), print the result with output.h, and call impact_close().
 */
#pragma once

#include "impact/samples.h"
#include "impact/shares.h"
#include "perf/cpus.h"
#include "profile/profile.h"

struct impact_opts {
	uint64_t duration;    /* in ns; 0 for no limit */
	char *const *command; /* NULL for the whole machine */
	bool command_to_stderr;
};

struct impact {
	struct watch watch; /* it has the command's status */
	struct impact_samples samples;
	struct cpus_watch cpus;
	struct ownerships at_start, at_end;
	struct report statistics;

	/* The result. */
	struct prog_shares shares;
	double seconds;
	double whole; /* the time that the shares are parts of, in ns */
};

#define IMPACT_INIT { .watch = WATCH_INIT, .samples = IMPACT_SAMPLES_INIT }

int impact_measure(struct impact *impact, const struct impact_opts *opts, struct error *err);
void impact_close(struct impact *impact);
