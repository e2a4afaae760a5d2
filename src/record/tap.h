/*
 * The sampled events, open on each CPU, and their records in order of time. Two more events come
 * first, which sample nothing: they tell of programs being loaded, and of processes and their
 * files.
 */
#pragma once

#include "perf/ring.h"
#include "record/sampled.h"

#define N_WATCHING_EVENTS 2

struct tap_target {
	pid_t pid;    /* 0 for the whole machine */
	bool on_exec; /* it is our child, and its events start by themselves when it runs COMMAND */
};

struct tap {
	const struct pmus *pmus;
	struct sampled_events events;
	/* SOURCE is the event of a sample, and NULL for another record. */
	void (*deliver)(void *context, const struct perf_event_header *record,
			struct sampled *source);
	void *context;

	VEC(struct perf_ring) rings;
	VEC(struct tap_fd {
		int fd;
		size_t event;
	}) fds;
	VEC(struct event_id) ids;
	struct tap_target target;
	int epoll; /* readable when the rings should be drained */
	uint64_t lost, throttled;
};

/* Adds the two events that come first. */
void tap_init(struct tap *tap, const struct pmus *pmus);

int tap_open(struct tap *tap, const struct tap_target *target, struct error *err);
void tap_enable(struct tap *tap, bool on);

/* Delivers the records from before UNTIL. Later ones wait for what another CPU may still write. */
void tap_drain(struct tap *tap, uint64_t until);

void tap_close(struct tap *tap);
