/* What the program on a sampled event shares with the code that loads it. */
#pragma once

#include <linux/perf_event.h>
#include <linux/types.h>

#define MAX_CONDITIONS 32

/* This is more than any CPU records, because the kernel would silently truncate a longer stack. */
#define MAX_BRANCHES 128

enum comparison {
	IS,
	IS_NOT,
	BELOW,
	AT_MOST,
	ABOVE,
	AT_LEAST,
	SHARES_BITS
};

enum sample_field {
	FIELD_IP,
	FIELD_ID,
	FIELD_TID,
	FIELD_PID,
	FIELD_CPU,
	FIELD_TIME,
	FIELD_ADDR,
	FIELD_PERIOD,
	FIELD_TXN,
	FIELD_WEIGHT,
	FIELD_PHYS_ADDR,
	FIELD_CODE_PGSZ,
	FIELD_DATA_PGSZ,
	FIELD_DATA_SRC,
	FIELD_UID,
	FIELD_GID,
};

/* Holds if "(field & mask) COMPARISON value" does. */
struct condition {
	__u64 mask, value;
	__u8 field, comparison;
	__u8 or_next; /* it is enough that this or the next one holds */
};

struct filter_counts {
	__u64 kept, dropped;
	/* dropped because the kernel had not filled in a field that the filter needs */
	__u64 unjudged;
};

struct branch_message {
	__u64 time;
	__u32 pid;
	__s32 size; /* of the entries in bytes, or a negative errno */
	struct perf_branch_entry entries[MAX_BRANCHES];
};
