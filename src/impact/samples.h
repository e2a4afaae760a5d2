/* Sampling the whole machine, and sorting each sample: in a program, in a hook, or not in BPF. */
#pragma once

#include "impact/hook_kinds.h"
#include "perf/session.h"
#include "symbols/symbolizer.h"

/* Sampled time, in ns. */
struct sampled_time {
	double ours; /* in the command that we follow; without one, the same as MACHINE */
	double machine;
};

/* A hook's function that samples landed in or under. */
struct hook_site {
	uint32_t kind;	 /* an enum hook_kind */
	uint32_t symbol; /* of the function if its name has the tracepoint's; otherwise NO_SYMBOL */
	uint32_t only_bpf; /* the samples were in code that nothing but BPF runs */
};

struct impact_samples {
	struct pmus pmus;
	struct perf_session session;
	struct symbolizer symbolizer;
	const struct hook_function **functions; /* for each of the kernel's symbols */
	bool follows_command;
	struct keyset pids; /* of the command and its descendants */
	VEC(bool) is_ours;  /* for each of those: false once the pid has been reused */

	VEC(struct sampled_time) programs; /* for each image in the code map */
	struct keyset sites;		   /* of struct hook_site */
	VEC(struct sampled_time) hooks;	   /* for each site */
	struct sampled_time busy;	   /* outside the idle task */
	uint64_t sample_time;		   /* that one sample stands for, in ns */
	uint64_t samples;		   /* in the command, or on the machine */
};

#define IMPACT_SAMPLES_INIT { .session = PERF_SESSION_INIT }

/* The caller then enables and drains the session. */
int impact_samples_open(struct impact_samples *samples, struct error *err);

/* From now on, "ours" is this process and its descendants. */
void impact_samples_follow(struct impact_samples *samples, pid_t pid);

/* The tracepoint in the name of the site's function, or NULL. */
const char *impact_site_tracepoint(const struct impact_samples *samples,
				   const struct hook_site *site);

void impact_samples_close(struct impact_samples *samples);
