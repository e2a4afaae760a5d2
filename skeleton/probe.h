/* What the probes and their loader share. */
#pragma once

#include <linux/bpf.h>

#include "skeleton/buckets.h"

#define PROBE_MAX_EVENTS 32
#define PROBE_READINGS (PROBE_MAX_EVENTS + 1) /* the clock follows the last event in use */

/*
 * Runs are classified by return value. Once the other classes are taken, the last one gets all
 * further values.
 */
#define PROBE_CLASSES 16

/* The same when runs are classed by task. Histograms take much memory, so they get fewer. */
#define PROBE_TASK_CLASSES 512
#define PROBE_TASK_CLASSES_WITH_HIST 32

/* From PROBE_BY_COMM on, the order is that of enum group_by. */
enum probe_task_class {
	PROBE_NO_TASKS,
	PROBE_BY_COMM,
	PROBE_BY_PID,
	PROBE_BY_CGROUP,
};

/* An entry of the map that gives each task its class on a CPU. */
struct probe_task_key {
	__u32 cpu;
	__u32 in_interrupt;
	__u64 id;
	char comm[16];
};

struct probe_task {
	__u32 class;
	char comm[16];
};

/* How a probe learns whether an event was on the PMU for the whole run. */
enum probe_reader {
	READ_WITH_TIMES, /* from the times that bpf_perf_event_read_value() returns */
	READ_PLAIN,	 /* from a count of 0; only for a single event that every run advances */
	READ_WITNESSED, /* from a "witness": a clock event in the same group, which stops with it */
};

struct probe_config {
	__u32 lone; /* one event and nothing else, for which there is a shorter path */
	__u32 reader;
	__u32 n_events;
	__u32 n_readings; /* n_events, plus one if time is measured */
	__u32 hardware;	  /* a bit for each event that can be off the PMU */
	__u32 never_zero; /* a bit for each event that the probes advance, such as cycles */
	__u32 by_retval;
	__u32 by_task;	 /* an enum probe_task_class */
	__u32 n_classes; /* a power of two */
	__u32 hist;
	/* The kernel lacks bpf_get_current_task_btf() (5.11) or bpf_get_func_ret() (5.17). */
	__u32 old_helpers;
	/* On x86: the addresses of __per_cpu_offset, and of the per-CPU preempt count. */
	__u64 per_cpu_offsets, preempt_count;
};

/*
 * The sums of one reading. Runs that were not counted are tallied instead of those that were, which
 * keeps the common path short. Times are in ns.
 */
struct probe_sums {
	__u64 runs, unpaired; /* of the class; only its first reading has them */
	__u64 total;
	__u64 squares_low, squares_high;
	__u64 running;
	__u64 off_runs, off_time; /* paired runs that the event did not count throughout */
	/* the event's total time off the PMU, as of the last run that took no time */
	__u64 last_off;
	__u64 max; /* only with hist; the bias is subtracted */
};

/* All that the probes on one target keep for one CPU, so that a run needs one lookup. */
struct probe_cpu {
	/* Set by the loader. */
	__u64 window; /* 0 while nothing is to be counted, and different for each window */
	/* this CPU's first index in bpfgauge_events; its witnesses follow its events */
	__u32 first_event;
	__u32 first_histogram; /* this CPU's first index in bpfgauge_hist */
	__u16 retval_shift;    /* 64 minus the width of the return type, in bits */
	__u16 retval_offset;   /* with old_helpers: the return value's byte offset in the context */

	/* The run in progress. */
	__u64 frame;
	__u64 stamp;
	struct {
		struct bpf_perf_event_value start, end;
		__u64 bias; /* set by the loader: the overhead, taken off before bucketing */
	} readings[PROBE_READINGS];

	__u32 class;
	__u32 classes_in_use;
	__s64 retvals[PROBE_CLASSES - 1];
	struct probe_sums sums[]; /* n_readings for each class in use */
};

struct probe_buckets {
	__u64 counts[BUCKET_COUNT];
};
