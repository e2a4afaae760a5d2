#include "profile/probe_calibration.h"

#include <math.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "profile/cold.h"

#define SHORTEST (100 * MILLISECOND)
#define LONGEST_REFINEMENT (600 * MILLISECOND)
#define LONGEST (1500 * MILLISECOND)
#define FEWEST_BATCHES 8

/* A short batch has so few runs that most short batches see no interrupt. */
#define SHORT_BATCH_RUNS 16

struct series {
	struct batches full[PROBE_READINGS];
	struct batches brief[PROBE_READINGS];
	struct sums seen[PROBE_READINGS];
};

/* Adds what the probe has counted since the last time to BATCHES, unless that is NULL. */
static int collect(const struct probe *probe, struct series *series, struct batches *batches,
		   struct error *err)
{
	const struct probe_template *template = probe->template;
	cleanup(tally_done) struct tally tally = { .n_metrics = template->n_metrics };
	int ret = probe_read(probe, false, &tally, err);

	for (uint32_t i = 0; i < template->config.n_readings; i++) {
		struct sums now = {};

		vec_each(bin, &tally.bins) {
			now.total += bin->sums[template->metric_of[i]].total;
			now.runs += bin->sums[template->metric_of[i]].runs;
		}
		if (batches)
			batches_add(&batches[i], now.total - series->seen[i].total,
				    now.runs - series->seen[i].runs);
		series->seen[i] = now;
	}
	return ret;
}

/*
 * True if more batches would improve the estimate. If a count varies only because of interrupts,
 * the aim is an error of at most 0.4, and that takes many interrupts.
 */
static bool needs_more_batches(const struct series *series, uint32_t reading)
{
	const struct batches *brief = &series->brief[reading];

	return brief->at[0].mean == batches_median(brief) &&
	       batches_overhead(&series->full[reading]).error > 0.4;
}

/*
 * Multiplexed counters need a longer calibration, until each has been on the PMU for enough
 * batches.
 */
static bool has_enough(const struct probe_template *template, const struct series *series, int cpu,
		       uint64_t spent)
{
	for (uint32_t i = 0; i < template->config.n_readings; i++) {
		bool counts =
			i == template->config.n_events ||
			counters_fd(template->counters, cpu, template->counter_of[i], false) >= 0;

		if (counts && (series->brief[i].added < FEWEST_BATCHES ||
			       (spent < LONGEST_REFINEMENT && needs_more_batches(series, i))))
			return false;
	}
	return spent > SHORTEST;
}

/*
 * A tight loop can synchronise with a coarse clock, so that its runs see too many ticks or too few.
 * Single runs with random gaps between them avoid that.
 */
static int run_with_jitter(const struct empty *empty, struct error *err)
{
	int ret = 0;

	for (uint32_t runs = 0; !ret && runs < empty->batch_runs; runs += 2) {
		for (volatile long spin = random() % 256; spin > 0; spin--)
			;
		ret = empty_run(empty, 1, err);
	}
	return ret;
}

static int measure(const struct probe *probe, struct empty *empty, int cpu, struct series *series,
		   struct error *err)
{
	int ret = empty_run_batch(empty, err) ?: collect(probe, series, NULL, err);
	bool coarse = clock_tick() > COARSE_TICK;
	uint64_t start = now_ns();

	while (!ret) {
		uint64_t spent = now_ns() - start;

		if (spent > LONGEST || has_enough(probe->template, series, cpu, spent))
			break;
		ret = coarse ? run_with_jitter(empty, err) : empty_run_batch(empty, err);
		ret = ret ?: collect(probe, series, series->full, err);
		ret = ret ?: empty_run(empty, SHORT_BATCH_RUNS, err);
		ret = ret ?: collect(probe, series, series->brief, err);
	}
	return ret;
}

static void store(struct probe_calibration *calibration, const struct series *series, int cpu)
{
	for (size_t i = 0; i < PROBE_READINGS; i++) {
		size_t at = (size_t)cpu * PROBE_READINGS + i;
		double typical = batches_median(&series->brief[i]);

		calibration->overhead[at] = batches_overhead(&series->full[i]);
		if (isnan(typical))
			typical = calibration->overhead[at].mean;
		calibration->typical[at] = isnan(typical) ? 0 : (uint64_t)llround(typical);
	}
}

/*
 * Calibrates for the CPU FIRST and all CPUs of its kind, running on those that our affinity allows.
 */
static int calibrate_kind(struct probe_calibration *calibration, const struct probe *probe,
			  struct empty *empty, int first, const struct cpus *allowed,
			  struct error *err)
{
	const struct counters *counters = probe->template->counters;
	auto_free struct series *series = xcalloc(1, sizeof(*series));
	struct cpus alike = {}, usable;
	int ret;

	for (int cpu = 0; cpu < counters->n_cpus; cpu++)
		if (counters_alike(counters, first, cpu))
			cpus_add(&alike, cpu);
	CPU_AND_S(sizeof(usable), usable.sets, alike.sets, allowed->sets);
	/* If a cpuset forbids all of them, the calibration runs on the current CPU instead. */
	if (sched_setaffinity(0, sizeof(usable), usable.sets))
		sched_setaffinity(0, sizeof(alike), alike.sets);
	ret = measure(probe, empty, first, series, err);
	sched_setaffinity(0, sizeof(*allowed), allowed->sets);
	for (int cpu = 0; cpu < counters->n_cpus; cpu++)
		if (cpus_contain(&alike, cpu) || !cpus_contain(&counters->online, cpu))
			store(calibration, series, cpu);
	return ret;
}

struct single_runs {
	const struct probe *probe;
	struct series series;
};

static int read_one_run(void *context, double *values, struct error *err)
{
	struct single_runs *runs = context;
	struct batches *batches = runs->series.brief;
	int ret = collect(runs->probe, &runs->series, batches, err);

	for (uint32_t i = 0; i < runs->probe->template->config.n_readings; i++) {
		values[i] = batches_median(&batches[i]);
		batches[i].added = 0;
	}
	return ret;
}

/* It is measured on the CPU that we are on, and used for all. */
static int calibrate_cold(struct probe_calibration *calibration, const struct empty *empty,
			  struct error *err)
{
	const struct probe_template *template = calibration->probe.template;
	auto_free struct single_runs *runs = xcalloc(1, sizeof(*runs));
	struct overhead cold[PROBE_READINGS] = {};
	int ret;

	runs->probe = &calibration->probe;
	ret = cold_calibrate(cold, template->config.n_readings, empty, read_one_run, runs, err);
	for (size_t i = 0; i < (size_t)template->counters->n_cpus * PROBE_READINGS; i++) {
		calibration->overhead[i].has_cold = cold[i % PROBE_READINGS].has_cold;
		calibration->overhead[i].cold = cold[i % PROBE_READINGS].cold;
	}
	return ret;
}

int probe_calibrate(struct probe_calibration *calibration, const struct probe_template *template,
		    struct empty *empty, uint32_t btf_type, bool also_cold, struct error *err)
{
	size_t count = (size_t)template->counters->n_cpus * PROBE_READINGS;
	struct probe *probe = &calibration->probe;
	struct cpus allowed = {};
	int ret;

	calibration->overhead = xcalloc(count, sizeof(*calibration->overhead));
	calibration->typical = xcalloc(count, sizeof(*calibration->typical));
	ret = probe_open(probe, template, &empty->prog, btf_type, err);
	ret = ret ?: probe_attach(probe, err);
	if (ret)
		return ret;
	probe_open_window(probe);
	sched_getaffinity(0, sizeof(allowed), allowed.sets);
	for (int cpu = 0; !ret && cpu < template->counters->n_cpus; cpu++)
		if (counters_first_of_kind(template->counters, cpu))
			ret = calibrate_kind(calibration, probe, empty, cpu, &allowed, err);
	if (!ret && also_cold)
		ret = calibrate_cold(calibration, empty, err);
	calibration->with_stats = run_counter_read(&probe->exits, probe->exit.prog).runs > 0;
	return ret;
}

void probe_calibration_done(struct probe_calibration *calibration)
{
	probe_close(&calibration->probe);
	free(take_ptr(calibration->overhead));
	free(take_ptr(calibration->typical));
}
