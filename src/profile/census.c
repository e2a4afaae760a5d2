#include "profile/census.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "kernel/owners.h"
#include "kernel/tail_call.h"

/* Looking through /proc, the maps and the links costs more than all the rest. */
#define SURVEY_PERIOD (5 * SECOND)
#define CALIBRATION_PERIOD (10 * SECOND)

static const struct load unknown = { .runs_per_sec = NAN, .ns_per_run = NAN, .cpu_percent = NAN };

static int by_id(const void *id, const void *resident)
{
	uint32_t ours = *(const uint32_t *)id, theirs = ((const struct resident *)resident)->id;

	return (ours > theirs) - (ours < theirs);
}

static struct resident *find(const struct census *census, uint32_t id)
{
	return census->residents.len ? bsearch(&id, census->residents.at, census->residents.len,
					       sizeof(struct resident), by_id) :
				       NULL;
}

static void name_owners(struct census *census)
{
	cleanup(owner_search_end) struct owner_search search;

	owner_search_start(&search, &prog_kind);
	vec_each(resident, &census->residents) {
		const struct owner *first = owners_of(&search, resident->id).at;

		if (!first)
			continue;
		resident->owner = first->pid;
		memcpy(resident->owner_name, first->name, sizeof(resident->owner_name));
	}
}

static int survey(struct census *census, struct error *err)
{
	auto_vec struct ids tail_called = {};
	int ret = tail_call_targets(&tail_called, err);

	vec_each(resident, &census->residents) {
		resident->blind_spots &= ~BLIND_TAIL_CALLED;
		resident->blind_spots |=
			ids_hold(&tail_called, resident->id) ? BLIND_TAIL_CALLED : 0;
		resident->owner = 0;
	}
	if (census->finds_owners)
		name_owners(census);
	return ret;
}

static void mark_traced(struct census *census)
{
	vec_each(tracer, &census->tracers) {
		struct resident *traced = find(census, tracer->host_id ?: tracer->target_id);

		if (traced)
			traced->disturbed = true;
	}
}

/* A period is disturbed by the tracers that were there at its start, and by those at its end. */
static int watch_tracers(struct census *census, struct error *err)
{
	int ret;

	vec_each(resident, &census->residents)
		resident->disturbed = false;
	mark_traced(census);
	ret = tracers_update(&census->tracers, err);
	mark_traced(census);
	return ret;
}

static void work_out_load(struct census *census, struct resident *resident)
{
	double runs = (double)resident->runs, observed = (double)resident->observed_ns;
	double callbacks = callback_sampler_take(&census->callbacks, resident->id);
	double own = (double)resident->time_ns / runs -
		     stats_overhead(&census->calibration, resident->type).mean;

	own = !runs ? NAN : own < 0 ? 0 : own;
	resident->estimate = !isnan(callbacks);
	resident->load = (struct load){
		.runs_per_sec = runs * SECOND / observed,
		.ns_per_run = own,
		.cpu_percent = 100 *
			       ((runs ? own * runs : 0) + (resident->estimate ? callbacks : 0)) /
			       observed,
	};
	/* Nothing was seen, but not everything could be. */
	if (resident->offloaded ||
	    (!runs && !(callbacks > 0) && (resident->blind_spots & BLIND_UNSEEN_RUNS)))
		resident->load = unknown;
	resident->history[resident->periods++ % CENSUS_HISTORY] = resident->load;
}

/* Calibrating for XDP patches the kernel's dispatcher, so only the types that run are calibrated.
 */
static int calibrate(struct census *census, struct error *err)
{
	bool added = false;
	int ret = 0;

	vec_each(resident, &census->residents) {
		if (ret || !resident->runs ||
		    stats_calibration_has(&census->calibration, resident->type))
			continue;
		ret = stats_calibration_include(&census->calibration, resident->type, err);
		added = true;
	}
	if (ret || (!added && now_ns() < census->next_calibration))
		return ret;
	census->next_calibration = now_ns() + CALIBRATION_PERIOD;
	return (added ? stats_calibrate : stats_recalibrate)(&census->calibration, err);
}

static void follow_callbacks(struct census *census)
{
	auto_vec struct ids progs = {};
	struct error why;

	vec_each(resident, &census->residents)
		if (resident->blind_spots & BLIND_CALLBACKS)
			*vec_add(&progs) = resident->id;
	if (callback_sampler_set(&census->callbacks, &progs, &why) && !census->warned) {
		log_warning("the callbacks of timers and work queues are left out: %s; %s",
			    why.message, why.hint);
		census->warned = true;
	}
	callback_sampler_enable(&census->callbacks, true);
}

/* Moves the program from the old list to the new, with its counts as they are now. */
static int count_program(struct census *census, struct census *old, int fd, struct error *err)
{
	cleanup(prog_close) struct prog prog = { .fd = fd };
	struct resident *known, *resident;
	uint64_t time = now_ns();
	struct run_stats now;
	int ret = 0;

	if (prog_read_info(fd, &prog.info) || starts_with(prog.info.name, OWN_PREFIX))
		return 0;
	now = (struct run_stats){ .runs = prog.info.run_cnt, .time_ns = prog.info.run_time_ns };
	known = find(old, prog.info.id);
	if (!known && prog_adopt(&prog, fd, err))
		return -EIO;
	resident = vec_add(&census->residents);
	if (known) {
		*resident = *known;
		known->name = NULL;
		known->history = NULL;
	} else {
		*resident =
			(struct resident){ .id = prog.info.id,
					   .type = prog.info.type,
					   .name = must(strdup(prog.name)),
					   .load = unknown,
					   .history = xcalloc(CENSUS_HISTORY, sizeof(struct load)),
					   .seen_at = census->opened_at };
		resident->offloaded = prog.info.ifindex;
		ret = blind_spots_of_code(&prog, &resident->blind_spots, err);
		census->next_survey = MIN(census->next_survey, census->surveyed + SECOND);
	}
	resident->runs = now.runs - resident->seen.runs;
	resident->time_ns = now.time_ns - resident->seen.time_ns;
	resident->observed_ns = time - resident->seen_at;
	resident->seen = now;
	resident->seen_at = time;
	if (resident->runs && !resident->tried_own_calls && is_tracing_type(resident->type)) {
		resident->tried_own_calls = true;
		resident->blind_spots |= runs_on_our_calls(&prog) ? BLIND_OWN_CALLS : 0;
	}
	return ret;
}

static void free_residents(struct census *census)
{
	vec_each(resident, &census->residents) {
		free(resident->name);
		free(resident->history);
	}
	vec_done(&census->residents);
}

static int count_all(struct census *census, struct error *err)
{
	cleanup(free_residents) struct census old = { .residents = census->residents };
	uint64_t began = now_ns();
	uint32_t id = 0;
	int ret = 0, fd = 0;

	memset(&census->residents, 0, sizeof(census->residents));
	while (!ret && (fd = object_next(&prog_kind, &id, err)) >= 0)
		ret = count_program(census, &old, fd, err);
	census->opened_at = began;
	return ret ?: fd == -ENOENT ? 0 : fd;
}

int census_resume(struct census *census, struct error *err)
{
	int ret;

	if (census->stats < 0 && (census->stats = run_stats_enable(err)) < 0)
		return census->stats;
	/* The first count finds the programs. Setting up for their callbacks must not be in a
	 * window. */
	ret = census->opened_at ? 0 : count_all(census, err);
	follow_callbacks(census);
	return ret ?: count_all(census, err);
}

static bool wait_and_drain(struct census *census, uint64_t deadline,
			   bool (*wait)(void *context, uint64_t deadline), void *context)
{
	while (census->callbacks.works && now_ns() + SECOND < deadline) {
		if (!wait(context, now_ns() + SECOND))
			return false;
		callback_sampler_drain(&census->callbacks);
	}
	return wait(context, deadline);
}

int census_window(struct census *census, uint64_t start, uint64_t interval, double duty,
		  bool (*wait)(void *context, uint64_t deadline), void *context, struct error *err)
{
	uint64_t window = (uint64_t)((double)interval * duty);

	if (duty >= 1)
		return wait_and_drain(census, start + interval, wait, context);
	census_pause(census);
	if (!wait(context,
		  start + (uint64_t)((double)(interval - window) * arc4random() / UINT32_MAX)))
		return 0;
	return census_resume(census, err) ?:
					    wait_and_drain(census, now_ns() + window, wait, context);
}

int census_take(struct census *census, struct error *err)
{
	int ret = count_all(census, err);

	callback_sampler_drain(&census->callbacks);
	census->timestamp = (double)clock_ns(CLOCK_REALTIME) / SECOND;
	if (!ret && now_ns() >= census->next_survey) {
		ret = survey(census, err);
		census->surveyed = now_ns();
		census->next_survey = census->surveyed + SURVEY_PERIOD;
	}
	ret = ret ?: watch_tracers(census, err) ?: calibrate(census, err);
	if (ret)
		return ret;
	vec_each(resident, &census->residents)
		work_out_load(census, resident);
	follow_callbacks(census);
	return 0;
}

void census_pause(struct census *census)
{
	closep(&census->stats);
	callback_sampler_enable(&census->callbacks, false);
}

void census_close(struct census *census)
{
	census_pause(census);
	free_residents(census);
	vec_done(&census->tracers);
	callback_sampler_close(&census->callbacks);
	stats_calibration_close(&census->calibration);
}
