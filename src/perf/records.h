/* The records that the kernel writes for a perf session's events, and decoding them. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Every event samples these fields, so that each record has its time and event id at fixed offsets.
 */
#define COMMON_FIELDS                                                                   \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_CPU)

struct sample_head {
	struct perf_event_header header;
	uint64_t identifier, ip;
	uint32_t pid, tid;
	uint64_t time, addr, id;
	uint32_t cpu, reserved;
};

/* The fields at the end of each record that is not a sample (sample_id_all). */
struct record_tail {
	uint32_t pid, tid;
	uint64_t time, id;
	uint32_t cpu, reserved;
	uint64_t identifier;
};

struct comm_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	char name[];
};

struct fork_record {
	struct perf_event_header header;
	uint32_t pid, parent_pid, tid, parent_tid;
};

struct mmap2_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, length, offset;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t protection, flags;
	char path[];
};

/* The optional 64-bit fields at the end of a sample, in the kernel's order. */
struct extra_field {
	uint64_t bit;
	const char *name;
};

#define N_EXTRA_FIELDS 7
#define EXTRA_CGROUP 4 /* an index among them */
extern const struct extra_field extra_fields[N_EXTRA_FIELDS];

struct ksymbol_record {
	struct perf_event_header header;
	uint64_t address;
	uint32_t size;
	uint16_t type, flags;
	char name[];
};

struct sample {
	const struct sample_head *head; /* its time is on now_ns()'s clock */
	size_t event;			/* the index in its session */
	uint64_t period;
	uint64_t weight;       /* the period, scaled up if the event is multiplexed */
	const uint64_t *chain; /* the innermost address first, with PERF_CONTEXT_ marks between */
	uint64_t depth;
	uint64_t extras[N_EXTRA_FIELDS];
};

/* A BPF function was loaded or unloaded. With a PROG_ID, a whole program was loaded. */
struct code_change {
	uint64_t time;
	uint32_t prog_id;
	bool gone;
	uint64_t address;
	uint32_t size;
	const char *symbol;
};

/*
 * True if the record is long enough for its type's fixed fields, and its string ends within it. The
 * functions below take only such records.
 */
bool record_is_whole(const struct perf_event_header *record);

uint64_t record_time(const struct perf_event_header *record);

/* Returns false if the record is too short for the fields that ATTR asks for. */
bool sample_parse(const struct perf_event_header *record, const struct perf_event_attr *attr,
		  struct sample *sample);

/* Returns false for a record of another kind. */
bool code_change_parse(const struct perf_event_header *record, struct code_change *change);
