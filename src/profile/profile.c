#include "profile/profile.h"

#include <sys/param.h>

#include "base/clock.h"
#include "perf/cpus.h"
#include "profile/choice.h"
#include "profile/cost_meter.h"
#include "profile/missed_runs.h"
#include "profile/report_builder.h"
#include "profile/schedule.h"
#include "profile/stats_calibration.h"
#include "profile/targets.h"

/* How often a profile that follows programs reads the program arrays. */
#define TAIL_CALL_PERIOD (5 * SECOND)

struct profile {
	struct profile_opts opts;
	struct targets targets;
	struct method_set methods;
	struct schedule schedule;
	struct stats_calibration calibration;
	int statistics; /* the descriptor that keeps the kernel's statistics on, or -1 */
	struct cost_meter cost;
	struct cpus_watch cpus;
	struct tracers tracers;

	/* Times are on now_ns()'s clock. */
	bool measuring;
	uint64_t period_start, stopped_at;
	uint64_t listed_at; /* when the programs were last listed in the open window, or 0 */
	uint64_t tail_calls_found_at, next_tail_call_search;
};

static bool is_our_tracer(void *profile, uint32_t prog_id)
{
	return method_set_owns(&((struct profile *)profile)->methods, prog_id);
}

static int add_followed(void *context, struct target *target, struct error *err)
{
	struct profile *profile = context;

	target->loaded_after = profile->listed_at;
	profile->next_tail_call_search =
		MIN(profile->next_tail_call_search, profile->tail_calls_found_at + SECOND);
	return choose_method(&profile->methods, target, err);
}

static int follow_programs(struct profile *profile, struct error *err)
{
	struct target_listener listener = { .added = add_followed,
					    .removed = method_set_remove,
					    .context = profile };
	int ret = profile->opts.follow ? targets_follow(&profile->targets, &listener, err) : 0;

	method_set_close_unused(&profile->methods);
	return ret;
}

/* Probes cost more while the statistics are on, so they are calibrated as they will run. */
static int enable_statistics(struct profile *profile, struct error *err)
{
	if (profile->statistics >= 0 ||
	    (!profile->opts.follow && !method_set_has(&profile->methods, METHOD_USES_STATISTICS)))
		return 0;
	profile->statistics = run_stats_enable(err);
	return MIN(profile->statistics, 0);
}

static int calibrate(struct profile *profile, struct error *err)
{
	int ret = enable_statistics(profile, err);

	vec_each(target, &profile->targets)
		if (!ret && target_method_has(*target, METHOD_USES_STATISTICS))
			ret = stats_calibrate(&profile->calibration, (*target)->prog.info.type,
					      err);
	return ret ?: method_set_calibrate(&profile->methods, err);
}

static int set_up_cost_meter(struct profile *profile, struct error *err)
{
	struct stats_calibration *calibration = &profile->calibration;
	int ret = 0;

	profile->cost =
		(struct cost_meter){ .active = profile->opts.thorough || profile->opts.budget,
				     .budget = &profile->schedule.budget,
				     .methods = &profile->methods };
	if (profile->cost.active && profile->opts.follow) {
		ret = stats_calibrate(calibration, BPF_PROG_TYPE_SOCKET_FILTER, err);
		ret = ret ?: method_set_calibrate(&profile->methods, err);
	}
	profile->cost.statistics_add = stats_added_time(calibration);
	return ret;
}

static int set_up(struct profile *profile, struct error *err)
{
	const struct profile_opts *opts = &profile->opts;
	int ret = opts->follow ? 0 : targets_find(&profile->targets, opts, err);

	method_set_init(&profile->methods, real_methods, opts, profile->targets.len);
	ret = ret ?: event_plan_make(&profile->methods.events, opts->metrics, err);
	ret = ret ?: targets_find_tracers(&profile->targets, &profile->tracers, err);
	vec_each(target, &profile->targets)
		ret = ret ?: choose_method(&profile->methods, *target, err);
	ret = ret ?: follow_programs(profile, err);
	if (!ret && !opts->follow)
		ret = calibrate(profile, err);
	return ret ?: set_up_cost_meter(profile, err);
}

int profile_new(struct profile **result, const struct profile_opts *opts, struct error *err)
{
	cleanup(profile_freep) struct profile *profile = xcalloc(1, sizeof(*profile));
	int ret;

	profile->opts = *opts;
	profile->opts.lenient |= opts->follow;
	profile->calibration = (struct stats_calibration)STATS_CALIBRATION_INIT;
	profile->calibration.also_cold = opts->thorough;
	profile->statistics = -1;
	profile->tracers = (struct tracers){ .ignore = is_our_tracer, .context = profile };
	cpus_watch_check(&profile->cpus);
	ret = set_up(profile, err);
	if (!ret)
		*result = take_ptr(profile);
	return ret;
}

static int open_window(struct profile *profile, struct error *err)
{
	int ret = follow_programs(profile, err);

	ret = ret ?: targets_find_tracers(&profile->targets, &profile->tracers, err);
	ret = ret ?: cost_meter_open_window(&profile->cost, err);
	ret = ret ?: enable_statistics(profile, err);
	profile->listed_at = now_ns();
	profile->measuring = !ret;
	return ret ?: method_set_resume(&profile->methods, err);
}

static int close_window(struct profile *profile, struct error *err)
{
	if (profile->measuring)
		method_set_pause(&profile->methods);
	closep(&profile->statistics);
	profile->measuring = false;
	profile->listed_at = 0;
	return cost_meter_count(&profile->cost, now_ns(), true, err);
}

/* Charges our CPU time since SINCE to the budget, and returns it. */
static uint64_t charge_cpu_time(struct profile *profile, uint64_t since)
{
	uint64_t spent = clock_ns(CLOCK_THREAD_CPUTIME_ID) - since;

	budget_charge(&profile->schedule.budget, (double)spent, 0, now_ns());
	return spent;
}

static int poll_all(struct profile *profile, struct error *err)
{
	if (cpus_watch_check(&profile->cpus))
		vec_each(target, &profile->targets)
			if (target_method_has(*target, METHOD_USES_PERF_EVENTS))
				(*target)->disturbance = CPUS_CHANGED;
	method_set_poll(&profile->methods);
	return targets_find_tracers(&profile->targets, &profile->tracers, err);
}

static int do_step(struct profile *profile, enum schedule_step step, struct error *err)
{
	switch (step) {
	case STEP_POLL:
		return poll_all(profile, err);
	case STEP_OPEN_WINDOW:
		return open_window(profile, err);
	case STEP_CHECK_BUDGET:
		method_set_poll(&profile->methods);
		return cost_meter_count(&profile->cost, now_ns(), false, err);
	case STEP_CLOSE_WINDOW:
		return close_window(profile, err);
	case STEP_RECALIBRATE:
		return stats_recalibrate(&profile->calibration, err);
	default:
		return 0;
	}
}

static int take_step(struct profile *profile, uint64_t deadline, struct error *err)
{
	uint64_t began = now_ns(), cpu_time = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	enum schedule_step step = schedule_take_step(&profile->schedule, began, deadline);
	int ret = do_step(profile, step, err);

	cpu_time = charge_cpu_time(profile, cpu_time);
	if (step == STEP_OPEN_WINDOW || step == STEP_CLOSE_WINDOW)
		schedule_switched(&profile->schedule, began, now_ns(), cpu_time);
	else if (step == STEP_CHECK_BUDGET)
		schedule_checked(&profile->schedule, now_ns() - cpu_time, now_ns());
	return ret;
}

int profile_start(struct profile *profile, struct error *err)
{
	int ret = missed_runs_update(&profile->targets, err);

	schedule_init(&profile->schedule, &profile->opts, now_ns());
	ret = ret ?: take_step(profile, NEVER, err);
	(void)cost_meter_take(&profile->cost);
	profile->period_start = now_ns();
	return ret;
}

int profile_run_until(struct profile *profile, uint64_t deadline, const struct waiter *waiter,
		      struct error *err)
{
	while (waiter->wait(waiter->context,
			    MIN(deadline, schedule_next_time(&profile->schedule)))) {
		int ret = now_ns() >= deadline ? 1 : take_step(profile, deadline, err);

		if (ret)
			return ret;
	}
	return 0;
}

int profile_stop(struct profile *profile, struct error *err)
{
	profile->stopped_at = now_ns();
	return close_window(profile, err);
}

/* Brings a profile that follows programs up to date, so that the new ones are in this period. */
static int catch_up(struct profile *profile, struct error *err)
{
	uint64_t now = now_ns();
	int ret = follow_programs(profile, err);

	if (!ret && profile->measuring) {
		profile->listed_at = now;
		ret = method_set_resume(&profile->methods, err);
	}
	if (ret || now < profile->next_tail_call_search)
		return ret;
	profile->tail_calls_found_at = now;
	profile->next_tail_call_search = now + TAIL_CALL_PERIOD;
	return targets_find_tail_calls(&profile->targets, err);
}

/*
 * A program type is calibrated only once a program of that type has run, because calibrating for
 * XDP patches the kernel's XDP dispatcher.
 */
static int add_stats_overhead(struct profile *profile, struct target *target, struct sums *time,
			      struct error *err)
{
	uint32_t type = target->prog.info.type;
	int ret;

	if (!time->by_statistics || !time->runs)
		return 0;
	ret = stats_calibrate(&profile->calibration, type, err);
	time->overhead = stats_overhead(&profile->calibration, type);
	return ret ?: target_try_own_calls(target, err);
}

static int read_target(struct profile *profile, struct target *target, struct report *report,
		       struct error *err)
{
	cleanup(tally_done) struct tally tally = {};
	uint64_t observed_ns;
	int ret = method_set_take(&profile->methods, target, now_ns(), &tally, &observed_ns, err);

	if (!ret && target->failure)
		return fail_bpf(err, target->failure, "cannot read the statistics of %s",
				target->prog.name);
	vec_each(bin, &tally.bins)
		ret = ret   ?:
			      add_stats_overhead(profile, target,
						 &bin->sums[profile->opts.metrics->time], err);
	if (ret)
		return ret;
	report_add(report, &profile->methods, target, &tally, observed_ns);
	target->loaded_after = 0;
	/* The next period starts undisturbed, unless the other tracer is still attached. */
	if (!target->traced)
		target->disturbance = NULL;
	return 0;
}

int profile_read(struct profile *profile, struct report *report, struct error *err)
{
	uint64_t end = profile->stopped_at ?: now_ns();
	int ret = profile->opts.follow ? catch_up(profile, err) : 0;

	ret = ret ?: cost_meter_count(&profile->cost, now_ns(), false, err);
	*report = (struct report){
		.measuring_cpu_percent = 100 * cost_meter_take(&profile->cost) /
					 (double)(end - profile->period_start),
		.by = profile->opts.by,
		.hist = profile->opts.hist,
		.has_duty = profile->schedule.duty < 1 || profile->opts.budget,
		.has_budget = profile->opts.budget,
		.clock_tick = profile->opts.hist ? clock_tick() : 0,
		.elapsed = (double)(end - profile->period_start) / SECOND,
		.timestamp = (double)clock_ns(CLOCK_REALTIME) / SECOND,
	};
	profile->period_start = end;
	ret = ret ?: poll_all(profile, err);
	ret = ret ?: missed_runs_update(&profile->targets, err);
	vec_each(target, &profile->targets)
		ret = ret ?: read_target(profile, *target, report, err);
	if (!ret && profile->opts.follow && profile->measuring)
		ret = method_set_resume(&profile->methods, err);
	return ret;
}

const char *profile_lacks_counters(const struct profile *profile)
{
	const char *refusal = NULL;

	vec_each(counter, &profile->methods.events.counters.list) {
		if (!counter->refusal || counter->crowded_out)
			return NULL;
		refusal = refusal ?: counter->refusal;
	}
	return refusal;
}

void profile_free(struct profile *profile)
{
	closep(&profile->statistics);
	method_set_done(&profile->methods);
	targets_done(&profile->targets);
	stats_calibration_close(&profile->calibration);
	machine_runs_done(&profile->cost.machine);
	vec_done(&profile->tracers);
	cpus_watch_done(&profile->cpus);
	free(profile);
}
