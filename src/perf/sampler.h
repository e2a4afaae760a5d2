/*
 * Samples of the kernel's call chains, through a plain ring on each CPU. A BPF program on the event
 * would be skipped inside tracing programs and map calls, and lose those samples without a word.
 */
#pragma once

#include "perf/event.h"

struct sample {
	size_t event;
	uint64_t time;	       /* on now_ns()'s clock */
	uint64_t weight;       /* how many of the event it stands for, scaled for multiplexing */
	const uint64_t *chain; /* the innermost first; those after it are return addresses */
	size_t depth;
};

/* A function of a program has come or gone; or with a PROG_ID, a whole program has come. */
struct code_change {
	uint64_t time;
	uint32_t prog_id;
	bool gone;
	uint64_t address;
	uint32_t size;
	const char *symbol;
};

struct ksymbol_record {
	struct perf_event_header header;
	uint64_t address;
	uint32_t size;
	uint16_t type, flags;
	char name[];
};

/* Returns false for a record of another kind. */
bool code_change_parse(const struct perf_event_header *header, uint64_t time,
		       struct code_change *change);

struct sampler {
	const struct pmus *pmus;
	void (*on_sample)(void *context, const struct sample *sample);
	void (*on_change)(void *context, const struct code_change *change);
	void *context;

	VEC(struct ring) rings;
	int epoll; /* readable when a ring should be drained */
	uint64_t lost;
	uint64_t throttled; /* times that the kernel paused an event for sampling too often */
};

#define SAMPLER_INIT { .epoll = -1 }

/* 997 keeps step with no timer, and costs the sampled code about 2%. */
#define SAMPLER_USUAL_HZ 997

int sampler_check_frequency(uint64_t hz, struct error *err);

/* The usual frequency, or the kernel's limit if that is lower. */
uint64_t sampler_usual_frequency(void);

/* Says why the kernel gave CODE for sampling on an event. */
int fail_to_sample(const struct event *event, const char *name, const struct pmus *pmus, int code,
		   struct error *err);

/* Adds an event, which samples will name by INDEX. If that fails, the sampler is as it was. */
int sampler_add(struct sampler *sampler, const struct event *event, const char *name, size_t index,
		uint64_t hz, struct error *err);

/* From now on, on_change() hears of programs. */
int sampler_follow_programs(struct sampler *sampler, struct error *err);

void sampler_enable(struct sampler *sampler, bool on);

/* Delivers what waits. No sample comes before the changes that preceded it. */
void sampler_drain(struct sampler *sampler);

void sampler_close(struct sampler *sampler);
