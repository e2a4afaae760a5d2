/*
 * Perf events: describing one, and opening it on a CPU.
 *
 * pmus_read() (pmu.h) lists the machine's PMUs, and event_lookup() (event_names.h) turns a name
 * into a struct event. An event is plain data. It has one code for each kind of core, and points
 * into the struct pmus, which must outlive it. event_attr() selects the code for a CPU, and
 * event_open() returns a descriptor, which the caller closes.
 *
 * Two modules open events on every CPU, and own those descriptors. counters.h counts events, for
 * the probes to read. session.h samples them: it reads ring buffers (ring.h), and passes the
 * records (records.h) to a callback in order of time.
 */
#pragma once

#include <linux/perf_event.h>

#include "perf/pmu.h"

/* As many kinds of core as a CPU may have. */
#define EVENT_MAX_CODES 4

struct event_code {
	const struct pmu *pmu; /* NULL if the kernel picks it by the type */
	uint32_t type;
	uint64_t config[3];
	uint64_t period; /* from a "period=N" term, or 0 */
};

/* Perf's modifier P: the most precise sampling that the PMU has. */
#define PRECISE_BEST 4

#define PMU_IS_FULL \
	"pinned perf events hold every counter; stop their owner, such as another profiler or the NMI watchdog"

struct event {
	char generic[32]; /* perf's first name for it, if it is a generic event */
	struct event_code codes[EVENT_MAX_CODES];
	size_t n_codes;
	bool exclude_user, exclude_kernel, exclude_idle, exclude_guest, exclude_host;
	unsigned int precise; /* for sampling: 0 to 3, or PRECISE_BEST */
};

static inline bool event_is_tracepoint(const struct event *event)
{
	return event->codes[0].type == PERF_TYPE_TRACEPOINT;
}

/* True if the event needs one of a CPU's hardware counters. */
bool event_needs_counter(const struct event *event);

/* True for cycles and instructions in the kernel, which any code advances. */
bool event_never_zero(const struct event *event);

/* Fills in what selects the event on CPU. Returns false if that CPU has no such event. */
bool event_attr(const struct event *event, const struct pmus *pmus, int cpu,
		struct perf_event_attr *attr);

/* Opens ATTR for all tasks on CPU. Returns the descriptor or a negative errno. */
int event_open(struct perf_event_attr *attr, int cpu, int group_fd);

/*
 * The same, for one THREAD or with -1 for all, and with the precision that EVENT asks for, which
 * only sampling can have.
 */
int event_open_sampling(const struct event *event, struct perf_event_attr *attr, pid_t thread,
			int cpu);

/* What reading an event gives, if it was opened with EVENT_READ_TIMES. The times are in ns. */
#define EVENT_READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
struct event_reading {
	uint64_t count, enabled, running;
};

/* All zeroes if it cannot be read. */
struct event_reading event_read(int fd);

/*
 * Enables a disabled event, or the group that it leads, until it has been scheduled on the PMU, and
 * then disables it. Returns false if it is never scheduled, because pinned events hold the
 * counters. Pinning our own event would give the answer at once, but would put other tasks' pinned
 * events permanently into an error state.
 */
bool event_gets_scheduled(int fd);

/* Explains why event_open() failed with CODE. The caller frees the string. */
char *event_refusal(const struct event *event, const struct pmus *pmus, int code);
