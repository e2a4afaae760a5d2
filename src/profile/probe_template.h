/*
 * The probes' code, and the counters that it reads. libbpf relocates the code once, which takes
 * tens of milliseconds. Each target and each window then loads a copy with maps of its own.
 */
#pragma once

#include "kernel/test_run.h"
#include "profile/method.h"
#include "skeleton/probe.h"

struct probe_template {
	struct probe_bpf *skeleton;
	struct probe_config config;
	struct counters *counters;
	size_t counter_of[PROBE_MAX_EVENTS]; /* for each event */
	size_t metric_of[PROBE_READINGS];    /* for each reading */
	size_t n_metrics;
};

/* The maps that a copy has for itself. */
struct probe_maps {
	int cpus, hist, tasks;
};

/* Loads against a function of the EMPTY program, which tells whether probes work here at all. */
int probe_template_open(struct probe_template *template, const struct method *method,
			const struct prog *empty, const char *function, struct error *err);
void probe_template_close(struct probe_template *template);

/* The size in bytes of an element of the cpus map, which can be memory-mapped. */
size_t probe_template_cpu_size(const struct probe_template *template);

/* The caller closes the MAPS, after a failure too. */
int probe_template_make_maps(const struct probe_template *template, struct probe_maps *maps,
			     struct error *err);

/* Loads a copy of the entry or exit probe for a function of TARGET, and returns its descriptor. */
int probe_template_load(const struct probe_template *template, bool exit,
			const struct probe_maps *maps, const struct prog *target, uint32_t btf_type,
			struct error *err);
