#include "profile/schedule.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"

#define POLL_PERIOD (100 * MILLISECOND)
#define LIGHT_POLL_PERIOD SECOND

/* Recalibration is frequent at first, and slows down as the profile goes on. */
#define RECALIBRATE_SOONEST (125 * MILLISECOND)
#define RECALIBRATE_LATEST (5 * SECOND)
#define LIGHT_RECALIBRATION (10 * SECOND)
#define RECALIBRATION_TAKES (50 * MILLISECOND)

/* The CPU time of one recalibration. It gets a tenth of a budget. */
#define RECALIBRATION_CPU (8 * MILLISECOND)

#define USUAL_WINDOW (10 * MILLISECOND)
#define LONGEST_WINDOW (500 * MILLISECOND)
#define LONGEST_PAUSE (3600.0 * SECOND)

/* The share of a CPU that a light schedule may spend on opening and closing windows. */
#define LIGHT_SWITCHING_SHARE 0.002

/* Calibrating switches the statistics on, so it is done less often when the duty is below 1. */
static void plan_calibration(struct schedule *schedule, uint64_t now)
{
	uint64_t usual =
		MIN(MAX((now - schedule->start) / 8, RECALIBRATE_SOONEST), RECALIBRATE_LATEST);
	double pause = fmin((double)usual / schedule->duty, LONGEST_PAUSE);

	if (schedule->light)
		pause = LIGHT_RECALIBRATION;
	if (schedule->budget.share)
		pause = fmin(fmax(pause, 10.0 * RECALIBRATION_CPU / schedule->budget.share),
			     LONGEST_PAUSE);
	schedule->next_calibration = now + (uint64_t)pause;
}

void schedule_init(struct schedule *schedule, const struct profile_opts *opts, uint64_t now)
{
	*schedule = (struct schedule){
		.duty = opts->duty ?: 1,
		.interval = opts->interval,
		.light = opts->follow,
		.random = { now, now >> 16, now >> 32 },
		.start = now,
		.next_switch = now,
		.next_poll = now,
	};
	budget_init(&schedule->budget, opts->budget, opts->interval, now);
	plan_calibration(schedule, now);
}

/* From half to one and a half times NS, so that windows cannot line up with a periodic load. */
static uint64_t jitter(struct schedule *schedule, double ns)
{
	return (uint64_t)fmin(ns * (0.5 + erand48(schedule->random)), LONGEST_PAUSE);
}

static double window_length(const struct schedule *schedule)
{
	double window = (double)MAX(2 * schedule->switch_time, USUAL_WINDOW);

	if (schedule->light)
		window = fmax(window, (double)schedule->switch_cpu * schedule->duty /
					      LIGHT_SWITCHING_SHARE);
	window = fmin(window, LONGEST_WINDOW);
	/* Each interval should get a window. */
	if (schedule->interval)
		window = fmax(fmin(window, (double)schedule->interval * schedule->duty / 3),
			      MILLISECOND);
	return window;
}

void schedule_switched(struct schedule *schedule, uint64_t began, uint64_t ended, uint64_t cpu_time)
{
	double busy = (double)(ended - schedule->window_began);

	schedule->in_window = !schedule->in_window;
	if (!schedule->in_window) {
		schedule->switch_time = ended - began;
		schedule->switch_cpu = cpu_time;
		schedule->next_switch =
			ended + jitter(schedule, schedule->budget.share ?
							 budget_pause(&schedule->budget, cpu_time) :
							 busy * (1 / schedule->duty - 1));
		return;
	}
	schedule->window_began = began;
	schedule->switch_time += ended - began;
	schedule->switch_cpu += cpu_time;
	schedule->must_close = !schedule->budget.share;
	if (schedule->budget.share)
		schedule->next_switch =
			ended +
			jitter(schedule, budget_window(&schedule->budget, schedule->check_time));
	else
		schedule->next_switch = schedule->duty < 1 ?
						ended + jitter(schedule, window_length(schedule)) :
						NEVER;
}

void schedule_checked(struct schedule *schedule, uint64_t began, uint64_t ended)
{
	schedule->check_time = ended - began;
	schedule->must_close = !budget_has_credit(&schedule->budget);
	schedule->next_switch = ended;
	if (!schedule->must_close)
		schedule->next_switch +=
			jitter(schedule, budget_window(&schedule->budget, schedule->check_time));
}

enum schedule_step schedule_take_step(struct schedule *schedule, uint64_t now, uint64_t deadline)
{
	if (now >= schedule->next_switch && schedule->in_window && !schedule->must_close)
		return STEP_CHECK_BUDGET;
	if (now >= schedule->next_switch)
		return schedule->in_window ? STEP_CLOSE_WINDOW : STEP_OPEN_WINDOW;
	if (now >= schedule->next_poll) {
		schedule->next_poll = now + (schedule->light ? LIGHT_POLL_PERIOD : POLL_PERIOD);
		return STEP_POLL;
	}
	if (now < schedule->next_calibration)
		return STEP_NONE;
	if (now + RECALIBRATION_TAKES > deadline) {
		schedule->next_calibration = deadline;
		return STEP_NONE;
	}
	plan_calibration(schedule, now);
	return STEP_RECALIBRATE;
}

uint64_t schedule_next_time(const struct schedule *schedule)
{
	return MIN(schedule->next_switch, MIN(schedule->next_poll, schedule->next_calibration));
}
