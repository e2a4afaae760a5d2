/* The pair of probes on one function, and what they have counted. */
#pragma once

#include "kernel/run_stats.h"
#include "profile/probe_template.h"

struct probe {
	const struct probe_template *template;
	const struct prog *target;
	uint32_t btf_type;
	struct probe_maps maps;
	char *cpus; /* maps.cpus, memory-mapped */
	uint64_t n_windows;

	struct probe_side {
		int prog, link;
		uint32_t id;
	} enter, exit;
	struct run_counter exits; /* the kernel's own statistics for the exit probe */
};

/* Makes the maps. probe_close() may follow any result. */
int probe_open(struct probe *probe, const struct probe_template *template,
	       const struct prog *target, uint32_t btf_type, struct error *err);

/*
 * Sets the overhead that the probes subtract from a run before it goes into a histogram. BIAS has
 * PROBE_READINGS elements for each CPU id.
 */
void probe_set_bias(const struct probe *probe, const uint64_t *bias);

/* Attached probes count only while a window is open. */
void probe_open_window(struct probe *probe);
void probe_close_window(struct probe *probe);

/* Loads fresh probes, and attaches them. On failure nothing stays attached. */
int probe_attach(struct probe *probe, struct error *err);
void probe_detach(struct probe *probe);

static inline bool probe_attached(const struct probe *probe)
{
	return probe->enter.link >= 0;
}

static inline bool probe_has_program(const struct probe *probe, uint32_t prog_id)
{
	return probe->enter.id == prog_id || probe->exit.id == prog_id;
}

/*
 * Adds a bin to TALLY for each CPU and class that has runs. A class is a return value or a task.
 * The overheads are not filled in. Histograms are read if WITH_BUCKETS is true.
 */
int probe_read(const struct probe *probe, bool with_buckets, struct tally *tally,
	       struct error *err);

/* How many runs the probes have seen, in all classes. */
uint64_t probe_runs(const struct probe *probe);

void probe_close(struct probe *probe);
