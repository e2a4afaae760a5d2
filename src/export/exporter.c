#include "export/exporter.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/search.h"
#include "kernel/cursor.h"
#include "profile/schedule.h"

/*
 * The kernel frees our probes, and with them their hold on a program, a moment after we close them.
 */
#define LETTING_GO (100 * MILLISECOND)

static int ascending(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) -
	       (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* A name that matched at the start may match nothing later, and then again. */
static int open_progs(const struct exporter *exporter, struct progs *progs, bool must_match,
		      struct error *err)
{
	int ret = exporter->n_selectors ?
			  0 :
			  progs_add(progs, &(struct selector){ .by = BY_NOTHING }, err);

	for (size_t i = 0; !ret && i < exporter->n_selectors; i++) {
		ret = progs_add(progs, &exporter->selectors[i], err);
		ret = ret == -ENOENT && !must_match ? 0 : ret;
	}
	return ret;
}

static int start_census(struct exporter *exporter, struct error *err)
{
	int ret = census_resume(&exporter->census, err);

	exporter->by_census = true;
	exporter->start = now_ns();
	return ret;
}

int exporter_open(struct exporter *exporter, struct error *err)
{
	cleanup(progs_close) struct progs progs = {};
	int ret = watch_open(&exporter->watch, err) ?: open_progs(exporter, &progs, true, err);

	exporter->question.everything = true;
	exporter->start = now_ns();
	return ret || exporter->question.metrics.len > 1 ? ret : start_census(exporter, err);
}

static int take_report(const struct report *report, void *context, struct error *err)
{
	struct exporter *exporter = context;

	prog_totals_add_report(&exporter->prog_totals, report);
	vec_each(section, &report->sections) {
		vec_each(row, &section->rows) {
			uint64_t bit = UINT64_C(1) << (row->metric - report->question->metrics.at);

			if (row->unavailable && !(exporter->warned & bit))
				log_warning("%s is left out, first for %s: %s", row->metric->name,
					    section->target->prog->name, row->unavailable);
			exporter->warned |= row->unavailable ? bit : 0;
		}
	}
	return 0;
}

static bool can_count(const struct profile *profile, struct exporter *exporter)
{
	vec_each(counter, &profile->events.counters.list)
		if (!counter->refusal || counter->crowded_out)
			return true;
	log_warning("only runs and time are exported: %s",
		    profile->events.counters.list.at->refusal);
	return false;
}

/* Starts a census instead if this machine has none of the counters. */
static int profile_period(struct exporter *exporter, uint64_t interval, struct error *err)
{
	cleanup(profile_close) struct profile profile = {};
	struct schedule schedule = { .deliver = take_report, .context = exporter };
	uint64_t now, end = exporter->start + interval - MIN(LETTING_GO, interval / 2);
	int ret = open_progs(exporter, &exporter->question.progs, false, err);

	ret = ret ?: profile_open(&profile, &exporter->question, err);
	if (!ret && !can_count(&profile, exporter))
		return start_census(exporter, err);
	now = now_ns();
	schedule.duration = MAX(end > now ? end - now : 0, interval / 2);
	return ret ?: schedule_run(&schedule, &profile, &exporter->watch, err);
}

static bool wait_until(void *watch, uint64_t deadline)
{
	return watch_until(watch, deadline);
}

static int census_period(struct exporter *exporter, uint64_t interval, struct error *err)
{
	struct census *census = &exporter->census;
	int ret = census_window(census, exporter->start, interval, exporter->question.duty,
				wait_until, &exporter->watch, err);

	if (ret < 0 || census->stats < 0)
		return ret;
	ret = census_take(census, err);
	if (exporter->question.duty < 1)
		census_pause(census);
	prog_totals_add_census(&exporter->prog_totals, census);
	return ret;
}

/* An inner map holds no maps itself, so one pass finds them all. */
static int add_inner_maps(struct ids *ids, struct error *err)
{
	for (size_t i = 0, count = ids->len; i < count; i++) {
		cleanup(map_close) struct map map = MAP_INIT;
		cleanup(cursor_close) struct cursor cursor = {};
		int ret = map_adopt(&map, object_open_id(&map_kind, ids->at[i], err), err);

		if (!ret && map_is(&map, MAP_OF_MAPS) && !(ret = cursor_open(&cursor, &map, err)))
			while ((ret = cursor_step(&cursor, err)) > 0)
				memcpy(vec_add_many(ids, cursor.batch.count), cursor.batch.values,
				       cursor.batch.count * sizeof(*ids->at));
		if (ret)
			return ret;
	}
	return 0;
}

static int take_stock(struct exporter *exporter, struct error *err)
{
	cleanup(progs_close) struct progs progs = {};
	auto_vec struct ids prog_ids = {}, map_ids = {};
	int ret = exporter->n_selectors ?
			  open_progs(exporter, &progs, false, err) :
		  object_find(&prog_kind, &(struct selector){ .by = BY_NOTHING }, &prog_ids, err) ?:
			  object_find(&map_kind, &(struct selector){ .by = BY_NOTHING }, &map_ids,
				      err);

	vec_each(prog, &progs) {
		*vec_add(&prog_ids) = prog->info.id;
		ret = ret ?: prog_map_ids(prog, &map_ids, err);
	}
	if (!ret && exporter->n_selectors)
		ret = add_inner_maps(&map_ids, err);
	vec_sort_unique(&prog_ids, ascending);
	vec_sort_unique(&map_ids, ascending);
	prog_totals_keep(&exporter->prog_totals, &prog_ids);
	return ret ?: map_levels_update(&exporter->maps, &map_ids, err);
}

int exporter_measure(struct exporter *exporter, uint64_t interval, struct error *err)
{
	int ret = exporter->by_census ? 0 : profile_period(exporter, interval, err);

	progs_close(&exporter->question.progs);
	if (!ret && exporter->by_census)
		ret = census_period(exporter, interval, err);
	watch_until(&exporter->watch, ret ? 0 :
					    MAX(exporter->start + interval,
						exporter->by_census ? 0 : now_ns() + LETTING_GO));
	exporter->start = next_period(exporter->start, interval);
	return ret ?: take_stock(exporter, err);
}

void exporter_close(struct exporter *exporter)
{
	census_close(&exporter->census);
	question_close(&exporter->question);
	prog_totals_done(&exporter->prog_totals);
	map_levels_done(&exporter->maps);
	watch_close(&exporter->watch);
}
