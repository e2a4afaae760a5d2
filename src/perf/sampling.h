/* How often to sample, and why the kernel refuses to. */
#pragma once

#include "perf/event.h"

/* With fewer samples, a share of 50% would be uncertain by more than 10 percentage points. */
#define ENOUGH_SAMPLES 100

int sampling_check_frequency(uint64_t hz, struct error *err);

/* 997 Hz, or the kernel's limit if that is lower. */
uint64_t sampling_usual_frequency(void);

/* An event to sample on. */
struct sample_source {
	const char *name; /* as the user spelt it */
	struct event event;
	struct perf_event_attr attr; /* everything except what selects the event on a CPU */
};

/* The attributes that every event of a perf session starts from. See COMMON_FIELDS. */
struct perf_event_attr sampling_base_attr(void);

/* Fills in what to open on CPU. Returns false if that CPU has no such event. */
bool sample_source_attr(const struct sample_source *source, const struct pmus *pmus, int cpu,
			struct perf_event_attr *attr);

/* Describes why opening SOURCE on CPU gave CODE. */
int fail_to_sample(const struct sample_source *source, const struct pmus *pmus, int cpu, int code,
		   struct error *err);
