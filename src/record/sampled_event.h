/* An event that a recording samples, with its filter. */
#pragma once

#include "perf/sampling.h"
#include "record/sample_prog.h"

/* The command-line options that apply to every sampled event. */
struct sampling_opts {
	uint64_t hz, period; /* both 0 for the default */
	bool call_chains, branches;
	bool tracepoint_data; /* record raw tracepoint data, for perf script */
};

struct sampled_event {
	struct sample_source source;
	struct filter filter;
	struct sample_prog prog;
	uint64_t running_ns; /* on a PMU, on all CPUs together; known at the end */
};

struct sampled_events {
	struct sampled_event *at;
	size_t len, cap;
};

/* Looks the event up, and loads its filter. The caller has set its name and its filter. */
int sampled_event_prepare(struct sampled_event *sampled, const struct sampling_opts *opts,
			  const struct pmus *pmus, struct error *err);

void sampled_event_done(struct sampled_event *sampled);
