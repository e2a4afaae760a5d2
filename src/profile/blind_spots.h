/* What the kernel's statistics and the probes miss or miscount, for one program. */
#pragma once

#include "kernel/prog.h"

/* A set of blind spots is a bit mask in an unsigned int. */
enum blind_spot {
	BLIND_TAIL_CALLED = 1 << 0, /* it is in a program array */
	BLIND_EXTENSION = 1 << 1,
	BLIND_CALLBACKS = 1 << 2, /* of timers and work queues */
	BLIND_SLEEP = 1 << 3,
	BLIND_OWN_CALLS = 1 << 4, /* our own system calls make it run */
	BLIND_END = 1 << 5,
};

/* With one of these, the program can be entered from another program, which is billed for it. */
#define BLIND_UNSEEN_ENTRY (BLIND_TAIL_CALLED | BLIND_EXTENSION)

/* With one of these, the program can use the CPU while its statistics do not advance. */
#define BLIND_UNSEEN_RUNS (BLIND_UNSEEN_ENTRY | BLIND_CALLBACKS)

#define each_blind_spot(spot, set)                                    \
	for (unsigned int spot = 1; (spot) < BLIND_END; (spot) <<= 1) \
		if ((set) & (spot))

/* Adds to *SPOTS the blind spots that follow from the program's type and code. */
int blind_spots_of_code(const struct prog *prog, unsigned int *spots, struct error *err);

/* True for the types that run on the kernel's own events, such as tracepoints. */
bool is_tracing_type(uint32_t prog_type);

/* Finds BLIND_OWN_CALLS by trial. The statistics must be on, and they count the trial's runs. */
bool runs_on_our_calls(const struct prog *prog);

/* The name is for JSON and Prometheus labels. The note explains the effect on the statistics. */
const char *blind_spot_name(enum blind_spot spot);
const char *blind_spot_note(enum blind_spot spot);
