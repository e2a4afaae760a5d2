/* Each program's part of the time that BPF takes, and dividing a hook's time among programs. */
#pragma once

#include "attach/ownership.h"
#include "impact/hook_kinds.h"

/* Times are in ns. The pointers refer to data that must outlive the shares. */
struct prog_share {
	uint32_t id, type;
	const char *name;
	const struct ownership *whose;
	const struct attachments *attachments; /* those of all programs, its own among them */
	double runs_per_sec;		       /* on the whole machine; 0 if unknown */

	double time[N_HOOK_KINDS]; /* that of HOOK_NONE is the program's own */
	bool by_statistics;	   /* some of its own time is from the statistics */
};

struct prog_shares {
	struct prog_share *at;
	size_t len, cap;
};

/*
 * Divides TIME among the programs that cause it. TRACEPOINT and ONLY_BPF are as for a hook_site.
 * Nothing is added if no attached program explains the time.
 */
void shares_add_hook(struct prog_shares *shares, enum hook_kind kind, const char *tracepoint,
		     bool only_bpf, double time);
