/* The pair of probes that copy a program's packets. skeleton/capture.bpf.c is their code. */
#pragma once

#include "profile/target.h"
#include "skeleton/capture.h"

struct capture_probes {
	struct target *target;
	uint32_t prog_type; /* XDP or tc, for an extension too */
	int lock;	    /* from probe_guard_claim() */
	struct capture_bpf *skeleton;
};

#define CAPTURE_PROBES_INIT { .lock = -1 }

/* Finds the program, and refuses one that takes no packets. */
int capture_probes_open(struct capture_probes *probes, const struct selector *selector,
			struct error *err);

/* Checks that probes are safe on the program, and loads them. */
int capture_probes_load(struct capture_probes *probes, const struct capture_config *config,
			struct error *err);

/* The perf event array that the records come through. */
int capture_probes_map(const struct capture_probes *probes);

int capture_probes_start(struct capture_probes *probes, struct error *err);

/*
 * Detaches the probes, and adds up what all CPUs counted, except SENT, which only the probes use.
 * MISSED runs never reached a probe.
 */
int capture_probes_stop(struct capture_probes *probes, struct capture_counts *counts,
			uint64_t *missed, struct error *err);

void capture_probes_close(struct capture_probes *probes);
