/*
 * Sampling: a set of perf events that are open on every CPU, and their records in order of time.
 *
 * Call perf_session_open(), add the events, and call perf_session_enable(). Then call
 * perf_session_drain() whenever the epoll descriptor is readable, and at least once a second.
 *
 * Samples arrive through plain ring buffers. A BPF program on the event would be skipped inside
 * tracing programs and map system calls, and those samples would be lost without a trace.
 */
#pragma once

#include "perf/records.h"
#include "perf/ring.h"
#include "perf/sampling.h"

struct perf_session_opts {
	const struct pmus *pmus;
	pid_t pid;	   /* the process to follow, with its children; 0 for the whole machine */
	bool on_exec;	   /* the events are enabled when that process calls exec() */
	bool with_cgroups; /* in the samples of perf_session_add_stacks() */
	bool large_rings;  /* 2 MB for each CPU, instead of 512 KB */

	/* SAMPLE is NULL for a record that is not a sample. */
	void (*on_record)(void *context, const struct perf_event_header *record,
			  const struct sample *sample);
	void *context;
};

struct session_event {
	struct sample_source source;
	VEC(uint64_t) ids; /* the ids that identify the event in its records */
	uint64_t samples;
};

struct perf_session {
	struct perf_session_opts opts;
	VEC(struct session_event) events; /* in the order in which they were added */
	int epoll;
	uint64_t lost;	    /* records */
	uint64_t throttled; /* times that the kernel paused an event for sampling too often */

	VEC(struct session_ring) rings;
	VEC(struct session_fd) fds; /* by id */
};

#define PERF_SESSION_INIT { .epoll = -1 }

int perf_session_open(struct perf_session *session, const struct perf_session_opts *opts,
		      struct error *err);

/*
 * Adds an event, and returns its index. If PROG_FD is not negative, that program runs on each
 * sample. After a failure the session is as it was before.
 */
int perf_session_add(struct perf_session *session, const struct sample_source *source, int prog_fd,
		     struct error *err);

/* The same, for an event that samples the kernel's call chains HZ times a second. */
int perf_session_add_stacks(struct perf_session *session, const struct event *event,
			    const char *name, uint64_t hz, struct error *err);

/*
 * These add a dummy event, which takes no samples. The first reports the loading and unloading of
 * BPF programs. The second reports processes and the files that they map.
 */
int perf_session_follow_programs(struct perf_session *session, struct error *err);
int perf_session_follow_processes(struct perf_session *session, struct error *err);

void perf_session_enable(struct perf_session *session, bool on);

/*
 * Passes the records written so far to on_record(). After the session is disabled, no more samples
 * follow.
 */
void perf_session_drain(struct perf_session *session);

/* For how long the event has been on a PMU, on all CPUs together, in ns. */
uint64_t perf_session_running_time(const struct perf_session *session, size_t event);

void perf_session_close(struct perf_session *session);
