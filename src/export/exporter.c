#include "export/exporter.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/search.h"
#include "kernel/cursor.h"
#include "kernel/prog.h"

/*
 * The time to wait after closing our probes. The kernel frees them, and drops their references to
 * the programs, a moment later.
 */
#define PROBE_RELEASE_DELAY (100 * MILLISECOND)

/* A name that matched at the start may match nothing later, and then match again. */
static int open_selected(const struct exporter *exporter, struct progs *progs, bool must_match,
			 struct error *err)
{
	for (size_t i = 0; i < exporter->opts.n_selectors; i++) {
		int ret = progs_add(progs, &exporter->opts.selectors[i], err);

		if (ret && (ret != -ENOENT || must_match))
			return ret;
	}
	return 0;
}

static void drop_profile(struct exporter *exporter)
{
	profile_freep(&exporter->profile);
	exporter->profile = NULL;
}

static int start_profile(struct exporter *exporter, struct error *err)
{
	int ret = profile_new(&exporter->profile, &exporter->opts, err);

	if (!ret && !exporter->opts.follow && profile_lacks_counters(exporter->profile)) {
		log_warning("only runs and time are exported: %s",
			    profile_lacks_counters(exporter->profile));
		exporter->opts.follow = true;
		drop_profile(exporter);
		return start_profile(exporter, err);
	}
	ret = ret ?: profile_start(exporter->profile, err);
	if (exporter->opts.follow)
		exporter->start = now_ns();
	return ret;
}

int exporter_open(struct exporter *exporter, const struct profile_opts *opts, struct error *err)
{
	cleanup(progs_close) struct progs progs = {};

	exporter->opts = *opts;
	exporter->opts.all = !opts->n_selectors;
	exporter->opts.lenient = true;
	exporter->opts.follow = opts->metrics->len == 1;
	exporter->start = now_ns();
	return watch_open(&exporter->watch, err) ?: open_selected(exporter, &progs, true, err);
}

static void warn_of_missing_counters(struct exporter *exporter, const struct report *report)
{
	vec_each(prog, &report->progs) {
		vec_each(row, &prog->groups.at->rows) {
			uint64_t bit = UINT64_C(1) << row->metric;

			if (!row->unavailable || (exporter->warned & bit))
				continue;
			log_warning("%s is left out, first for %s: %s", row->name, prog->name,
				    row->unavailable);
			exporter->warned |= bit;
		}
	}
}

/*
 * Returns when measuring ends in this period. Even a profile that was slow to set up measures for
 * half an interval.
 */
static uint64_t measuring_end(const struct exporter *exporter)
{
	uint64_t interval = exporter->opts.interval, end = exporter->start + interval;

	if (exporter->opts.follow)
		return end;
	return MAX(end - MIN(PROBE_RELEASE_DELAY, interval / 2), now_ns() + interval / 2);
}

static int measure_period(struct exporter *exporter, struct error *err)
{
	struct waiter waiter = watch_waiter(&exporter->watch);
	cleanup(report_done) struct report report = {};
	int ret = exporter->profile ? 0 : start_profile(exporter, err);

	ret = ret ?: profile_run_until(exporter->profile, measuring_end(exporter), &waiter, err);
	if (ret < 0)
		return ret;
	if (!exporter->opts.follow)
		ret = profile_stop(exporter->profile, err);
	if (ret >= 0)
		ret = profile_read(exporter->profile, &report, err);
	if (ret)
		return ret;
	prog_totals_add_report(&exporter->prog_totals, &report);
	if (exporter->opts.follow)
		return 0;
	warn_of_missing_counters(exporter, &report);
	drop_profile(exporter);
	watch_until(&exporter->watch,
		    MAX(exporter->start + exporter->opts.interval, now_ns() + PROBE_RELEASE_DELAY));
	return 0;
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

static int update_objects(struct exporter *exporter, struct error *err)
{
	cleanup(progs_close) struct progs progs = {};
	auto_vec struct ids prog_ids = {}, map_ids = {};
	const struct selector everything = { .by = BY_NOTHING };
	int ret = open_selected(exporter, &progs, false, err);

	if (exporter->opts.all) {
		ret = ret ?: object_find(&prog_kind, &everything, &prog_ids, err);
		ret = ret ?: object_find(&map_kind, &everything, &map_ids, err);
	}
	vec_each(prog, &progs) {
		*vec_add(&prog_ids) = prog->info.id;
		ret = ret ?: prog_map_ids(prog, &map_ids, err);
	}
	if (!ret && !exporter->opts.all)
		ret = add_inner_maps(&map_ids, err);
	vec_sort_unique(&prog_ids, by_u32);
	vec_sort_unique(&map_ids, by_u32);
	prog_totals_keep(&exporter->prog_totals, &prog_ids);
	ret = ret ?: ownerships_update(&exporter->owners, err);
	if (!ret)
		ownerships_warn(&exporter->owners);
	return ret ?: map_levels_update(&exporter->maps, &map_ids, err);
}

int exporter_measure(struct exporter *exporter, struct error *err)
{
	int ret = measure_period(exporter, err);

	exporter->start = next_period(exporter->start, exporter->opts.interval);
	return ret ?: update_objects(exporter, err);
}

void exporter_close(struct exporter *exporter)
{
	drop_profile(exporter);
	prog_totals_done(&exporter->prog_totals);
	ownerships_done(&exporter->owners);
	map_levels_done(&exporter->maps);
	watch_close(&exporter->watch);
}
