#include "profile/census.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "kernel/owners.h"
#include "kernel/tail_call.h"

/* Looking through /proc, the maps and the links costs more than all the rest. */
#define SURVEY_PERIOD (5 * SECOND)
#define CALIBRATION_PERIOD (10 * SECOND)

static const struct load unknown = { NAN, NAN, NAN };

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
	int ret = tracers_update(&census->tracers, err);

	tail_call_targets(&tail_called);
	vec_each(resident, &census->residents) {
		resident->uncounted =
			resident->type == BPF_PROG_TYPE_EXT || ids_hold(&tail_called, resident->id);
		resident->disturbed = false;
		resident->owner = 0;
	}
	vec_each(tracer, &census->tracers) {
		struct resident *traced = find(census, tracer->host_id ?: tracer->target_id);

		if (traced)
			traced->disturbed = true;
	}
	if (census->finds_owners)
		name_owners(census);
	return ret;
}

static struct load load_since(const struct census *census, const struct resident *resident,
			      const struct run_stats *now, uint64_t time)
{
	double runs = (double)(now->runs - resident->seen.runs), own;
	double rate = runs * SECOND / (double)(time - resident->seen_at);

	if (!runs)
		return (struct load){ 0, NAN, 0 };
	own = (double)(now->time_ns - resident->seen.time_ns) / runs -
	      stats_overhead(&census->calibration, resident->type).mean;
	own = own < 0 ? 0 : own;
	return (struct load){ rate, own, 100 * own * rate / SECOND };
}

/* Moves the program from the old list to the new, with its counts as they are now. */
static int count_program(struct census *census, struct census *old, int fd, bool ends_period,
			 struct error *err)
{
	cleanup(prog_close) struct prog prog = { fd };
	struct resident *known, *resident;
	uint64_t time = now_ns();
	struct run_stats now;

	if (prog_read_info(fd, &prog.info) || starts_with(prog.info.name, OWN_PREFIX))
		return 0;
	now = (struct run_stats){ prog.info.run_cnt, prog.info.run_time_ns };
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
			(struct resident){ prog.info.id,
					   prog.info.type,
					   must(strdup(prog.name)),
					   .load = unknown,
					   .history = xcalloc(CENSUS_HISTORY, sizeof(struct load)),
					   .seen_at = census->opened_at };
		census->next_survey = MIN(census->next_survey, census->surveyed + SECOND);
	}
	if (ends_period)
		resident->load =
			prog.info.ifindex ? unknown : load_since(census, resident, &now, time);
	resident->runs = now.runs - resident->seen.runs;
	resident->observed_ns = time - resident->seen_at;
	resident->seen = now;
	resident->seen_at = time;
	return 0;
}

static void free_residents(struct census *census)
{
	vec_each(resident, &census->residents) {
		free(resident->name);
		free(resident->history);
	}
	vec_free(&census->residents);
}

static int count_all(struct census *census, bool ends_period, struct error *err)
{
	cleanup(free_residents) struct census old = { .residents = census->residents };
	uint64_t began = now_ns();
	uint32_t id = 0;
	int ret = 0, fd = 0;

	memset(&census->residents, 0, sizeof(census->residents));
	while (!ret && (fd = object_next(&prog_kind, &id, err)) >= 0)
		ret = count_program(census, &old, fd, ends_period, err);
	census->opened_at = began;
	return ret ?: fd == -ENOENT ? 0 : fd;
}

int census_open(struct census *census, struct error *err)
{
	int ret = census->stats = run_stats_enable(err);

	if (ret < 0)
		return ret;
	ret = stats_calibration_include(&census->calibration, BPF_PROG_TYPE_XDP, err);
	ret = ret   ?:
		      stats_calibration_include(&census->calibration, BPF_PROG_TYPE_SOCKET_FILTER,
						err);
	census->next_calibration = now_ns() + CALIBRATION_PERIOD;
	return ret ?: stats_calibrate(&census->calibration, err);
}

int census_resume(struct census *census, struct error *err)
{
	if (census->stats < 0 && (census->stats = run_stats_enable(err)) < 0)
		return census->stats;
	return count_all(census, false, err);
}

int census_window(struct census *census, uint64_t start, uint64_t interval, double duty,
		  bool (*wait)(void *context, uint64_t deadline), void *context, struct error *err)
{
	uint64_t window = (uint64_t)((double)interval * duty);

	if (duty >= 1)
		return wait(context, start + interval);
	census_pause(census);
	if (!wait(context,
		  start + (uint64_t)((double)(interval - window) * arc4random() / UINT32_MAX)))
		return 0;
	return census_resume(census, err) ?: wait(context, now_ns() + window);
}

int census_take(struct census *census, struct error *err)
{
	int ret = count_all(census, true, err);
	uint64_t now = now_ns();

	census->timestamp = (double)clock_ns(CLOCK_REALTIME) / SECOND;
	if (!ret && now >= census->next_survey) {
		ret = survey(census, err);
		census->surveyed = now;
		census->next_survey = now + SURVEY_PERIOD;
	}
	vec_each(resident, &census->residents) {
		if (resident->uncounted && !(resident->load.runs_per_sec > 0))
			resident->load = unknown;
		resident->history[resident->periods++ % CENSUS_HISTORY] = resident->load;
	}
	if (ret || now < census->next_calibration)
		return ret;
	census->next_calibration = now + CALIBRATION_PERIOD;
	return stats_recalibrate(&census->calibration, err);
}

void census_pause(struct census *census)
{
	closep(&census->stats);
}

void census_close(struct census *census)
{
	census_pause(census);
	free_residents(census);
	vec_free(&census->tracers);
	stats_calibration_close(&census->calibration);
}
