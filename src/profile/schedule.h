/*
 * When a profile opens and closes its windows, polls and recalibrates. This is what "duty" means in
 * every command. It reads no clock: the caller gives it the times, in ns.
 */
#pragma once

#include "profile/opts.h"

enum schedule_step {
	STEP_NONE,
	STEP_POLL,
	STEP_OPEN_WINDOW,
	STEP_CLOSE_WINDOW,
	STEP_RECALIBRATE,
};

struct schedule {
	double duty;
	uint64_t interval;
	bool light; /* for a profile that follows programs: it wakes less often */
	unsigned short random[3];

	bool in_window;
	uint64_t start, next_switch, next_poll, next_calibration;
	uint64_t window_began;		  /* before attaching, which slows the target too */
	uint64_t switch_time, switch_cpu; /* of the last closing and opening together */
};

/* The first step is to open a window. */
void schedule_init(struct schedule *schedule, const struct profile_opts *opts, uint64_t now);

/* Takes the step that is due. No calibration starts that would run past DEADLINE. */
enum schedule_step schedule_take_step(struct schedule *schedule, uint64_t now, uint64_t deadline);

/* Call it after opening or closing a window. That took from BEGAN to ENDED, and CPU_TIME of ours.
 */
void schedule_switched(struct schedule *schedule, uint64_t began, uint64_t ended,
		       uint64_t cpu_time);

/* When the next step is due. */
uint64_t schedule_next_time(const struct schedule *schedule);
