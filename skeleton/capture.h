/* What the capture probes and their reader share. */
#pragma once

#include <linux/types.h>

/* A packet up to this size is kept in a map while the program runs, if it is in one piece. */
#define CAPTURE_HELD_BYTES 2048

/* A perf record holds less than 64 KiB. */
#define CAPTURE_MOST_BYTES 65000

/* A tc program can cause another run of itself before it returns, by bpf_clone_redirect(). */
#define CAPTURE_SLOTS 4

struct capture_config {
	__u64 slower; /* in ns; a run is kept if it took at least this long */
	__u64 limit;  /* a CPU that has sent this many packets sends no more, and so loses none */
	__s32 retval;
	__u8 by_retval;
	__u8 is_xdp;
};

enum capture_part {
	CAPTURE_BYTES = 1,  /* the packet follows the record */
	CAPTURE_RESULT = 2, /* the record has the return value and the duration */
};

/*
 * A packet that is held is sent with its result, in one record. Any other is sent as the program
 * starts, and its result follows if the filter keeps it.
 */
struct capture_record {
	__u64 time; /* of the start of the run, on CLOCK_MONOTONIC */
	__u64 duration;
	__s32 retval;
	__u32 length, captured;
	__u8 parts; /* of enum capture_part */
	__u8 slot;
	__u8 no_ethernet; /* it is from a device such as a tunnel, and starts with its IP header */
	__u8 unused;
};

/* Each CPU has one. */
struct capture_counts {
	__u64 entered, finished;
	__u64 sent, unsent; /* of the finished runs that passed the filter */
};
