#include "map_errors/map_errors.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/search.h"
#include "kernel/cursor.h"

#define READ_PERIOD (200 * MILLISECOND)
#define CALIBRATION_UPDATES 1000

static int add_inner_maps(struct ids *ids, const struct map *outer, struct error *err)
{
	cleanup(cursor_close) struct cursor cursor = {};
	int ret = cursor_open(&cursor, outer, err);

	while (ret >= 0 && (ret = cursor_step(&cursor, err)) > 0)
		memcpy(vec_add_many(ids, cursor.batch.count), cursor.batch.values,
		       cursor.batch.count * sizeof(uint32_t));
	return ret;
}

static int choose_maps(struct map_errors *errors, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < errors->n_selectors; i++) {
		auto_vec struct ids found = {};

		ret = object_find(&map_kind, &errors->selectors[i], &found, err);
		vec_each(id, &found)
			*vec_add(&errors->maps) = *id;
	}
	for (size_t i = 0, n_selected = errors->maps.len; !ret && i < errors->maps.len; i++) {
		cleanup(map_close) struct map map = MAP_INIT;

		ret = map_adopt(&map, object_open_id(&map_kind, errors->maps.at[i], err), err);
		/* An inner map can be replaced at any time. */
		if (ret == -ENOENT && i >= n_selected) {
			ret = 0;
			continue;
		}
		if (!ret && map_is(&map, MAP_OF_MAPS))
			ret = add_inner_maps(&errors->maps, &map, err);
		errors->plan.wanted |= ret ? 0 : MAP_TYPE_BIT(map.info.type);
	}
	vec_sort_unique(&errors->maps, by_u32);
	errors->plan.maps = errors->n_selectors ? &errors->maps : NULL;
	if (!errors->n_selectors)
		errors->plan.wanted = ALL_MAP_TYPES;
	return ret;
}

static int check_sees_any(const struct map_errors *errors, struct error *err)
{
	if (probe_plan_sees_some(&errors->plan) & errors->plan.wanted)
		return 0;
	return fail(
		err, -EOPNOTSUPP,
		"this kernel does not allow fentry or fexit probes on the functions that update these maps");
}

/* The least time of one update of the hash FD, in ns. */
static double time_updates(int fd)
{
	static const uint32_t zeroes[CALIBRATION_UPDATES];
	uint64_t least = NEVER;

	for (int round = 0; round < 5; round++) {
		uint32_t count = CALIBRATION_UPDATES;
		uint64_t began = now_ns(), took;

		bpf_map_update_batch(fd, (void *)zeroes, (void *)zeroes, &count, NULL);
		took = now_ns() - began;
		least = MIN(least, took);
	}
	return (double)least / CALIBRATION_UPDATES;
}

/* Times the updates of a hash of our own, without the probe and with it. */
static int calibrate(struct map_errors *errors, struct error *err)
{
	auto_close int fd = bpf_map_create(BPF_MAP_TYPE_HASH, OWN_PREFIX "timed", sizeof(uint32_t),
					   sizeof(uint32_t), 1, NULL);
	cleanup(failure_probes_close) struct failure_probes probes = {};
	struct probe_plan plan = errors->plan;
	double bare;
	int ret;

	if (fd < 0)
		return fail_bpf(err, fd, "cannot create a map to calibrate with");
	bare = time_updates(fd);
	plan.wanted = MAP_TYPE_BIT(BPF_MAP_TYPE_HASH);
	ret = failure_probes_open(&probes, &plan, err);
	if (!ret && !(probe_plan_sees_all(&plan) & plan.wanted))
		return fail(
			err, -EOPNOTSUPP,
			"'budget' needs a probe on hashes to measure the probes' cost, and this kernel refuses it");
	errors->call_ns = fmax(time_updates(fd) - bare, 1);
	return ret;
}

/* While the probes are attached. */
struct window {
	struct failure_probes probes;
	uint64_t began, checked_at, cpu_time;
	double cost; /* of the probes, up to the last check */
	uint64_t missed;
};

static void window_close(struct window *window)
{
	failure_probes_close(&window->probes);
}

/* Reads the probes, and charges what they and we have cost since the last time. */
static int check(struct map_errors *errors, struct window *window, struct error *err)
{
	uint64_t now = now_ns(), cpu_time;
	struct failure_totals totals;
	double cost;
	int ret = failures_read(&errors->failures, &window->probes, err) ?:
			  failure_probes_totals(&window->probes, &totals, &window->missed, err);

	if (ret)
		return ret;
	window->missed += totals.lost;
	cost = (double)totals.calls * errors->call_ns + (double)totals.noting_ns;
	cpu_time = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	budget_charge(&errors->budget, cost - window->cost, now - window->checked_at, now);
	budget_charge(&errors->budget, (double)(cpu_time - window->cpu_time), 0, now);
	window->cost = cost;
	window->cpu_time = cpu_time;
	window->checked_at = now;
	return 0;
}

static bool wait_for(struct map_errors *errors, uint64_t began, double length)
{
	uint64_t end = errors->duration ? began + errors->duration : NEVER;

	return watch_until(&errors->watch, MIN(end, now_ns() + (uint64_t)length)) && now_ns() < end;
}

static int start_command(struct map_errors *errors, struct error *err)
{
	int ret = watch_open(&errors->watch, err);

	return ret || !errors->command ?
		       ret :
		       watch_spawn(&errors->watch, errors->command, errors->stdout_is_ours, err);
}

/* Setting up the first WINDOW is not charged, and that window starts with full credit. */
static void start_budget(struct map_errors *errors, struct window *window)
{
	window->cpu_time = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	budget_init(&errors->budget, errors->share, 0, window->began);
	budget_fill(&errors->budget);
}

/* *BEGAN is 0 before the first window. Returns 1 if there is time for another. */
static int watch_window(struct map_errors *errors, uint64_t *began, struct error *err)
{
	cleanup(window_close) struct window window = { .cpu_time =
							       clock_ns(CLOCK_PROCESS_CPUTIME_ID) };
	int ret = failure_probes_open(&window.probes, &errors->plan, err);
	uint64_t switch_time = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - window.cpu_time, check_time = 0;
	bool goes_on = true;

	if (!ret && !*began)
		ret = check_sees_any(errors, err);
	failures_start_window(&errors->failures);
	ret = ret ?: failures_read(&errors->failures, &window.probes, err);
	window.began = window.checked_at = now_ns();
	if (!ret && !*began) {
		*began = window.began;
		start_budget(errors, &window);
		ret = start_command(errors, err);
	}
	while (!ret && goes_on) {
		goes_on = wait_for(errors, *began,
				   errors->share ? budget_window(&errors->budget, check_time) :
						   READ_PERIOD);
		ret = check(errors, &window, err);
		check_time = now_ns() - window.checked_at;
		if (errors->share && !budget_has_credit(&errors->budget))
			break;
	}
	if (ret)
		return ret;
	errors->watched_ns += now_ns() - window.began;
	errors->total_ns = now_ns() - *began;
	failure_probes_stop(&window.probes);
	ret = check(errors, &window, err);
	errors->missed += window.missed;
	if (ret || !goes_on)
		return ret;
	window_close(&window);
	goes_on = wait_for(errors, *began, budget_pause(&errors->budget, switch_time));
	errors->total_ns = now_ns() - *began;
	budget_charge(&errors->budget, 0, 0, now_ns());
	return goes_on;
}

static int watch_failures(struct map_errors *errors, struct error *err)
{
	uint64_t began = 0;
	int ret = errors->share ? calibrate(errors, err) : 0;

	failures_open(&errors->failures);
	for (ret = ret ?: 1; ret > 0;)
		ret = watch_window(errors, &began, err);
	return ret;
}

static int count_unseen(struct map_errors *errors, struct error *err)
{
	uint64_t seen = errors->no_probes ? 0 : probe_plan_sees_all(&errors->plan);
	auto_vec struct ids unseen = {};
	int ret = errors->n_selectors ?
			  0 :
			  object_find(&map_kind, &(struct selector){ .by = BY_NOTHING },
				      &errors->maps, err);

	vec_each(id, &errors->maps) {
		cleanup(map_close) struct map map = MAP_INIT;

		ret = ret ?: map_adopt(&map, object_open_id(&map_kind, *id, err), err);
		if (!ret && !(MAP_TYPE_BIT(map.info.type) & seen))
			*vec_add(&unseen) = *id;
		ret = ret == -ENOENT ? 0 : ret;
	}
	errors->unseen.unlimited = true;
	return ret ?: map_levels_update(&errors->unseen, &unseen, err);
}

int map_errors_run(struct map_errors *errors, struct error *err)
{
	int ret = choose_maps(errors, err);

	if (ret)
		return ret;
	ret = probe_plan_check(&errors->plan, err) ?: check_sees_any(errors, err);
	ret = ret ?: watch_failures(errors, err);
	if (ret != -EOPNOTSUPP || errors->watch.signals >= 0)
		return ret ?: count_unseen(errors, err);
	errors->no_probes = xasprintf("%s", err->message);
	ret = start_command(errors, err);
	if (!ret && errors->command)
		watch_until(&errors->watch, errors->duration ? now_ns() + errors->duration : NEVER);
	return ret ?: count_unseen(errors, err);
}

void map_errors_close(struct map_errors *errors)
{
	watch_close(&errors->watch);
	failures_close(&errors->failures);
	map_levels_done(&errors->unseen);
	vec_done(&errors->maps);
	free(take_ptr(errors->no_probes));
}
