#include "profile/schedule.h"

#include <sys/param.h>

#include "base/cleanup.h"
#include "base/clock.h"

#define POLL_PERIOD (100 * MILLISECOND)

/* Recalibration starts often, and slows down as the profile goes on. */
#define RECALIBRATE_SOONEST (50 * MILLISECOND)
#define RECALIBRATE_LATEST (5 * SECOND)
#define RECALIBRATION_TAKES (50 * MILLISECOND)

#define USUAL_WINDOW (10 * MILLISECOND)
#define LONGEST_WINDOW (500 * MILLISECOND)

struct timeline {
	const struct schedule *schedule;
	struct profile *profile;
	uint64_t start, end, reported;
	uint64_t next_report, next_switch, next_poll, next_calibration;

	/* With duty. */
	uint64_t window_began; /* before attaching, which slows the target too */
	uint64_t switch_cost;
	unsigned short random[3];
};

/* Between a half and one and a half times NS, so that windows keep step with no periodic load. */
static uint64_t jitter(struct timeline *line, double ns)
{
	return (uint64_t)MIN(ns * (0.5 + erand48(line->random)), 3600.0 * SECOND);
}

static void plan_window_end(struct timeline *line)
{
	double duty = line->profile->question->duty;
	double window = (double)MIN(MAX(2 * line->switch_cost, USUAL_WINDOW), LONGEST_WINDOW);

	/* Each interval should get a window. */
	if (line->schedule->interval)
		window = MAX(MIN(window, (double)line->schedule->interval * duty / 2), MILLISECOND);
	line->next_switch = duty < 1 ? now_ns() + jitter(line, window) : NEVER;
}

static int switch_window(struct timeline *line, struct error *err)
{
	struct profile *profile = line->profile;
	uint64_t before = now_ns(), after;
	int ret;

	if (profile->measuring) {
		profile_pause(profile);
		after = now_ns();
		line->switch_cost = after - before;
		line->next_switch = after + jitter(line, (double)(after - line->window_began) *
								 (1 / profile->question->duty - 1));
		return 0;
	}
	line->window_began = before;
	ret = profile_resume(profile, err);
	line->switch_cost += now_ns() - before;
	plan_window_end(line);
	return ret;
}

static int deliver(struct timeline *line, uint64_t now, struct error *err)
{
	cleanup(report_done) struct report report = {};
	int ret;

	ret = profile_poll(line->profile, err);
	ret = ret ?: report_take(&report, line->profile, now - line->reported, err);
	line->reported = now;
	ret = ret ?: line->schedule->deliver(&report, line->schedule->context, err);
	profile_next_period(line->profile);
	return ret;
}

static int do_what_is_due(struct timeline *line, uint64_t now, struct error *err)
{
	uint64_t interval = line->schedule->interval;

	if (now >= line->next_poll) {
		int ret = profile_poll(line->profile, err);

		if (ret)
			return ret;
		line->next_poll = now + POLL_PERIOD;
	}
	if (interval && now >= line->next_report) {
		line->next_report += (1 + (now - line->next_report) / interval) * interval;
		return deliver(line, now, err);
	}
	if (now >= line->next_switch)
		return switch_window(line, err);
	if (now < line->next_calibration)
		return 0;
	line->next_calibration =
		now + MIN(MAX((now - line->start) / 8, RECALIBRATE_SOONEST), RECALIBRATE_LATEST);
	if (now + RECALIBRATION_TAKES > MIN(line->end, line->next_report))
		return 0;
	return profile_recalibrate(line->profile, err);
}

static uint64_t next_event(const struct timeline *line)
{
	return MIN(MIN(line->end, line->next_report),
		   MIN(line->next_switch, MIN(line->next_poll, line->next_calibration)));
}

int schedule_run(const struct schedule *schedule, struct profile *profile, struct watch *watch,
		 struct error *err)
{
	uint64_t now = now_ns();
	struct timeline line = { .schedule = schedule,
				 .profile = profile,
				 .random = { now, now >> 16, now >> 32 } };
	int ret = switch_window(&line, err);

	now = line.start = line.reported = line.next_poll = now_ns();
	line.end = schedule->duration ? now + schedule->duration : NEVER;
	line.next_report = schedule->interval ? now + schedule->interval : NEVER;
	/* Calibrating needs the statistics on for longer than a short window lasts. */
	line.next_calibration = profile->question->duty < 1 ? NEVER : now + RECALIBRATE_SOONEST;
	if (!ret && schedule->command)
		ret = watch_spawn(watch, schedule->command, schedule->command_to_stderr, err);
	while (!ret && watch_until(watch, next_event(&line)) && (now = now_ns()) < line.end)
		ret = do_what_is_due(&line, now, err);
	now = now_ns();
	profile_pause(profile);
	return ret ?: deliver(&line, now, err);
}
