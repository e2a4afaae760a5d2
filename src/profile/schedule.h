/*
 * When a profile opens and closes its windows, polls and recalibrates. This is what "duty" means in
 * every command. It reads no clock: the caller gives it the times, in ns.
 */
#pragma once

#include "profile/budget.h"
#include "profile/opts.h"

enum schedule_step {
	STEP_NONE,
	STEP_POLL,
	STEP_OPEN_WINDOW,
	STEP_CHECK_BUDGET,
	STEP_CLOSE_WINDOW,
	STEP_RECALIBRATE,
};

struct schedule {
	struct budget budget; /* if it has a share, it replaces the duty */
	bool must_close;      /* at the next switch: the budget is spent, or there is none */
	uint64_t check_time;  /* how long the last check of the budget took */
	double duty;
	uint64_t interval;
	bool light; /* for a profile that follows programs: it wakes less often */
	unsigned short random[3];

	bool in_window;
	uint64_t start, next_switch, next_poll, next_calibration;
	uint64_t window_began;		  /* taken before attaching, which slows the target too */
	uint64_t switch_time, switch_cpu; /* wall and CPU time of the last close and open, in ns */
};

/* The first step is to open a window. */
void schedule_init(struct schedule *schedule, const struct profile_opts *opts, uint64_t now);

/* Takes the step that is due. No calibration starts that would run past DEADLINE. */
enum schedule_step schedule_take_step(struct schedule *schedule, uint64_t now, uint64_t deadline);

/*
 * Call this after opening or closing a window. The switch lasted from BEGAN to ENDED, and used
 * CPU_TIME ns of this thread's CPU time.
 */
void schedule_switched(struct schedule *schedule, uint64_t began, uint64_t ended,
		       uint64_t cpu_time);

/* Call it after STEP_CHECK_BUDGET, when the costs so far have been charged to the budget. */
void schedule_checked(struct schedule *schedule, uint64_t began, uint64_t ended);

/* When the next step is due. */
uint64_t schedule_next_time(const struct schedule *schedule);
