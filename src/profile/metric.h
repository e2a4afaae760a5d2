/* What a profile measures, and which pairs of metrics give a ratio. */
#pragma once

#include "base/error.h"
#include "perf/event.h"

#define MAX_METRICS 32

/* This advice follows the reason why "instructions" is missing. */
#define USE_PROG_COUNT "'prog count' counts an object's BPF instructions on any machine"

struct metric {
	const char *name; /* as the user spelt it */
	bool is_time;
	bool optional; /* not asked for: shown only where the machine has it */
	struct event event;
};

struct metrics {
	struct pmus pmus;
	struct metric at[MAX_METRICS + 1];
	size_t len;
	/*
	 * The number of metrics that were asked for. If time was not one, it is added after them.
	 */
	size_t n_asked;
	size_t time;
};

/* With no NAMES, the metrics are time, and cycles and instructions if the machine has them. */
int metrics_parse(struct metrics *metrics, const char *const *names, size_t count,
		  struct error *err);
void metrics_done(struct metrics *metrics);

struct ratio {
	size_t base; /* the metric to divide by */
	double scale;
	const char *label;
};

/* Finds the ratio that the metric at INDEX has with another of the METRICS. */
bool metrics_ratio(const struct metrics *metrics, size_t index, struct ratio *ratio);
