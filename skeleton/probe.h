/* What the probes and their loader share. */
#pragma once

#include <linux/bpf.h>

#include "skeleton/buckets.h"

#define PROBE_MAX_EVENTS 32
#define PROBE_READINGS (PROBE_MAX_EVENTS + 1) /* the clock follows the last event in use */

/* Runs are classed by return value. The last class takes the values that found no room. */
#define PROBE_CLASSES 16

/* How a probe learns whether an event was on the PMU for the whole run. */
enum probe_reader {
	READ_WITH_TIMES, /* bpf_perf_event_read_value() tells */
	READ_PLAIN, /* only for a lone event that is never 0: its count stands still while it is off
		     */
	READ_WITNESSED, /* a clock event in the same group stands still while it is off */
};

struct probe_config {
	__u32 lone; /* one event and nothing else, for which there is a shorter path */
	__u32 reader;
	__u32 n_events;
	__u32 n_readings; /* one more, if time is measured */
	__u32 hardware;	  /* a bit for each event that can be off the PMU */
	__u32 never_zero; /* and for each that the probes themselves advance, such as cycles */
	__u32 by_retval;
	__u32 hist;
	/* The kernel lacks bpf_get_current_task_btf() (5.11) or bpf_get_func_ret() (5.17). */
	__u32 old_helpers;
};

/* The usual run costs least if it is the exceptions that are counted. */
struct probe_sums {
	__u64 total;
	__u64 squares_low, squares_high;
	__u64 running;
	__u64 off_runs, off_time; /* paired runs that the event did not count throughout */
	__u64 last_off; /* the event's total time off the PMU, when a run last took no time */
	__u64 max;	/* with hist; less the bias */
};

/* All that the probes on one target keep for one CPU, so that a run needs one lookup. */
struct probe_cpu {
	/* Set by the loader. */
	__u64 window;	   /* 0 while nothing is to be counted, and different for each window */
	__u32 first_event; /* this CPU's place in the event array; the witnesses follow the events
			    */
	__u32 first_histogram; /* likewise */
	__u16 retval_shift;    /* 64 less the width of the return type */
	__u16 retval_offset;   /* with old_helpers: of the return value in the context, in bytes */

	/* The run in progress. */
	__u64 frame;
	__u64 stamp;
	struct {
		struct bpf_perf_event_value start, end;
		__u64 bias; /* set by the loader: the overhead, taken off before bucketing */
	} readings[PROBE_READINGS];

	__u32 class;
	__u32 n_retvals;
	__s64 retvals[PROBE_CLASSES - 1];
	struct {
		__u64 runs;
		__u64 unpaired;
	} classes[PROBE_CLASSES];
	struct probe_sums sums[]; /* n_readings for each class in use */
};

struct probe_buckets {
	__u64 counts[BUCKET_COUNT];
};
