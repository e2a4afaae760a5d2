/* An event that a recording samples, and how. */
#pragma once

#include "perf/event.h"
#include "record/sample_prog.h"

struct sampling {
	uint64_t hz, period; /* both 0 for the usual */
	bool call_chains, branches;
	bool tracepoint_data; /* perf script prints it */
};

struct sampled {
	const char *name;
	struct event event;
	struct filter filter;
	struct sample_prog prog;
	struct perf_event_attr attr; /* all but what selects the event on a CPU */
	VEC(uint64_t) ids;	     /* by which its records name it */
	uint64_t running_ns;	     /* on a PMU, on all CPUs together; known at the end */
	uint64_t samples;
};

struct sampled_events {
	struct sampled *at;
	size_t len, cap;
};

bool sampled_is_tracepoint(const struct sampled *sampled);

/* For one whose name and filter are set. */
int sampled_prepare(struct sampled *sampled, const struct sampling *sampling,
		    const struct pmus *pmus, struct error *err);

/* What to open on CPU. Returns false if that CPU has no such event. */
bool sampled_attr(const struct sampled *sampled, const struct pmus *pmus, int cpu,
		  struct perf_event_attr *attr);

/* Says why ATTR was refused on CPU. */
int sampled_explain(const struct sampled *sampled, const struct pmus *pmus,
		    const struct perf_event_attr *attr, int cpu, int code, struct error *err);

void sampled_done(struct sampled *sampled);
