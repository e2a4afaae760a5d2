#include "profile/report.h"

#include <math.h>
#include <sys/param.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/text.h"

struct cells {
	const struct cell **at;
	size_t len, cap;
};

static bool by_probes(const struct target *target)
{
	return target->method && target->method->ops == &probe_method;
}

static void explain_gaps(struct row *row, const struct target *target,
			 const struct counter *counter)
{
	const struct figures *figures = &row->figures;

	row->supported = true;
	if (counter && counter->refusal) {
		row->unavailable = counter->refusal;
		row->supported = counter->crowded_out;
	} else if (!target->method) {
		row->unavailable = target->why;
	} else if (row->estimate) {
		if (!row->unavailable && !figures->samples &&
		    (figures->runs || runs_unseen(target)))
			row->unavailable =
				"no sample landed in the program: it ran too little, or with interrupts off";
	} else if (counter && !by_probes(target)) {
		row->unavailable = target->probe_refusal ?: "method stats measures only time";
	} else if (counter && figures->runs && !figures->value &&
		   event_needs_counter(counter->event) &&
		   target->prog->info.type == BPF_PROG_TYPE_PERF_EVENT) {
		row->unavailable =
			"the kernel stops the PMU while it runs a program on a hardware event; measure 'time' instead";
	} else if (!figures->runs && (target->blind_spots & BLIND_CALLBACKS) &&
		   !target->func.first_insn) {
		row->unavailable = "it had no runs, and this method does not see its callbacks";
	} else if (figures->runs && !figures->counted) {
		row->missed_all = true;
		row->unavailable =
			figures->paired ?
				"the event was off the PMU during every run" :
				"every run slept, was preempted or was interrupted by another";
	} else if (figures->runs && isnan(figures->overhead)) {
		row->unavailable = "the event was off the PMU while its overhead was measured";
	}
}

static void add_row(struct section *section, const struct profile *profile,
		    const struct cells *cells, size_t metric)
{
	struct row *row = vec_add(&section->rows);

	row->metric = &profile->question->metrics.at[metric];
	row->raw_ratio = row->own_ratio = row->cpu_percent = row->cpu_percent_error = NAN;
	row->estimate = cells->at[0]->sums[metric].estimated;
	if (row->estimate) {
		figures_of_samples(&row->figures, &cells->at[0]->sums[metric],
				   runs_unseen(section->target) ? 0 : cells->at[0]->runs);
		row->unavailable = cells->at[0]->sums[metric].refusal;
	} else {
		figures_of(&row->figures, cells->at, cells->len, metric);
	}
	if (row->metric->is_time && cells->at[0]->sums[metric].samples) {
		struct figures sampled;

		figures_of_samples(&sampled, &cells->at[0]->sums[metric], 0);
		row->cpu_percent = 100 * sampled.value_scaled / SECOND / section->seconds;
		row->cpu_percent_error = 100 * sampled.value_error / SECOND / section->seconds;
	}
	explain_gaps(row, section->target, profile_counter(profile, metric));
	section->runs = MAX(section->runs, row->estimate ? cells->at[0]->runs : row->figures.runs);
}

static void add_ratios(struct section *section, const struct metrics *metrics)
{
	vec_each(row, &section->rows) {
		struct ratio ratio;

		if (row->unavailable || !metrics_ratio(metrics, row->metric - metrics->at, &ratio))
			continue;
		vec_each(base, &section->rows) {
			if (base->metric != &metrics->at[ratio.base] || base->unavailable)
				continue;
			row->ratio_label = ratio.label;
			if (base->figures.measured > 0)
				row->raw_ratio = ratio.scale * row->figures.measured /
						 base->figures.measured;
			/* A base that cannot be told from zero would give a ratio of noise. */
			if (base->figures.own > base->figures.error && base->figures.own >= 1e-3)
				row->own_ratio = ratio.scale * row->figures.own / base->figures.own;
		}
	}
}

/* Time makes up for a metric that was known from the start to be out of reach. */
static bool time_stands_in(const struct profile *profile, const struct target *target)
{
	if (target->uncounted)
		return true;
	vec_each(counter, &profile->events.counters.list)
		if (counter->refusal || !by_probes(target))
			return true;
	return false;
}

static void add_section(struct report *report, const struct profile *profile,
			struct section section, const struct cells *cells)
{
	const struct metrics *metrics = &profile->question->metrics;
	size_t count = time_stands_in(profile, section.target) ? metrics->len : metrics->n_asked;

	for (size_t i = 0; i < count; i++) {
		const struct counter *counter = profile_counter(profile, i);
		bool beyond_reach = counter && ((counter->refusal && !counter->crowded_out) ||
						profile->question->method == METHOD_STATS);

		if (!metrics->at[i].optional || !beyond_reach)
			add_row(&section, profile, cells, i);
	}
	add_ratios(&section, metrics);
	*vec_add(&report->sections) = section;
}

static bool group_of(const struct cell *cell, enum group_by by, int64_t *group)
{
	*group = by == GROUP_CPU ? cell->cpu : cell->retval;
	return by == GROUP_CPU ? cell->cpu != NO_CPU : by == GROUP_RETVAL && cell->has_retval;
}

/* In ascending order of group, with the cells that have none last. */
static int by_group(const void *a, const void *b, void *by)
{
	int64_t group_a, group_b;
	bool has_a = group_of(*(const struct cell *const *)a, *(enum group_by *)by, &group_a);
	bool has_b = group_of(*(const struct cell *const *)b, *(enum group_by *)by, &group_b);

	if (!has_a || !has_b)
		return has_b - has_a;
	return (group_a > group_b) - (group_a < group_b);
}

/* An idle CPU is part of an imbalance, so each gets a cell. */
static void add_idle_cpus(struct tally *tally, const struct counters *counters)
{
	for (int cpu = 0; cpu < counters->n_cpus; cpu++)
		if (cpus_hold(&counters->online, cpu))
			tally_add_cell(tally, cpu);
}

static int add_target(struct report *report, struct profile *profile, struct target *target,
		      struct error *err)
{
	enum group_by by = profile->question->by;
	cleanup(tally_done) struct tally tally = {};
	auto_vec struct cells cells = {};
	uint64_t observed_ns;
	size_t first = 0;
	int ret = profile_take(profile, target, &tally, &observed_ns, err);

	if (ret)
		return ret;
	if (by == GROUP_CPU && by_probes(target))
		add_idle_cpus(&tally, &profile->events.counters);
	if (!tally.cells.len)
		tally_add_cell(&tally, NO_CPU);
	cells.at = xcalloc(tally.cells.len, sizeof(const struct cell *));
	vec_each(cell, &tally.cells)
		cells.at[cells.len++] = cell;
	qsort_r(cells.at, cells.len, sizeof(const struct cell *), by_group, &by);
	for (size_t end = 1; end <= cells.len; end++) {
		struct section section = { .target = target,
					   .seconds = (double)observed_ns / SECOND };

		if (end < cells.len && !by_group(&cells.at[first], &cells.at[end], &by))
			continue;
		section.grouped = group_of(cells.at[first], by, &section.group);
		add_section(report, profile, section,
			    &(struct cells){ .at = cells.at + first, .len = end - first });
		first = end;
	}
	return 0;
}

int report_take(struct report *report, struct profile *profile, uint64_t elapsed_ns,
		struct error *err)
{
	*report = (struct report){
		.question = profile->question,
		.clock_tick = profile->question->hist ? clock_tick() : 0,
		.elapsed = (double)elapsed_ns / SECOND,
		.timestamp = (double)clock_ns(CLOCK_REALTIME) / SECOND,
	};
	vec_each(target, &profile->targets) {
		int ret = add_target(report, profile, target, err);

		if (ret)
			return ret;
	}
	return 0;
}

void report_done(struct report *report)
{
	vec_each(section, &report->sections) {
		vec_each(row, &section->rows)
			free(row->figures.buckets);
		vec_done(&section->rows);
	}
	vec_done(&report->sections);
}

static bool lacks_single_runs(const struct question *question, const struct target *target)
{
	return (question->hist || question->by) && !by_probes(target);
}

/* What a blind spot means under the target's method, or NULL if that method does not have it. */
static const char *note_on(const struct target *target, enum blind_spot spot)
{
	if (spot == BLIND_TAIL_CALLED && target->uncounted)
		return "it is entered by a tail call, so it has no run count, and only its share of a CPU is estimated";
	if (spot == BLIND_EXTENSION && target->uncounted)
		return "it is entered as an extension, so it has no run count, and only its share of a CPU is estimated";
	if (spot == BLIND_EXTENSION || (target->func.first_insn && (spot & BLIND_UNSEEN_RUNS)))
		return NULL;
	if (spot == BLIND_CALLBACKS && !by_samples(target))
		return "its timer or work queue callbacks are not in these figures; 'method sample' sees them";
	if (spot == BLIND_SLEEP && by_probes(target))
		return "it can sleep, and the runs that do are counted as missed, and are in no other figure";
	return blind_spot_note(spot);
}

char *report_note(const struct report *report, const struct target *target)
{
	const struct question *question = report->question;
	char note[2048] = "";

	each_blind_spot(spot, target->method ? target->blind_spots : 0) {
		const char *text = note_on(target, spot);

		if (text)
			TEXT_APPEND(note, "; %s", text);
	}
	if (target->makes_tail_calls && target->method && !target->func.first_insn)
		TEXT_APPEND(note, "; the programs that it tail-calls are %s",
			    !by_samples(target) ? "included in its figures" :
			    target->uncounted || question->method ?
						  "not in the estimates" :
						  "included in its time, and not in the estimates");
	if (question->hist && by_probes(target) && report->clock_tick > COARSE_TICK)
		TEXT_APPEND(
			note,
			"; the clock moves in steps of %llu ns, so only the mean of a time is finer than that",
			(unsigned long long)report->clock_tick);
	if (target->method && lacks_single_runs(question, target))
		TEXT_APPEND(note, "; this is only the mean, since '%s' needs probes%s%s",
			    question->hist	      ? "hist" :
			    question->by == GROUP_CPU ? "by cpu" :
							"by retval",
			    target->probe_refusal ? ": " : "", target->probe_refusal ?: "");
	if (target->disturbance)
		TEXT_APPEND(note, "; %s", target->disturbance);
	return *note ? must(strdup(note + strlen("; "))) : NULL;
}

bool report_complete(const struct report *report)
{
	vec_each(section, &report->sections) {
		/* The ungrouped rest of a grouped result may be just a few skipped runs. */
		bool rest = report->question->by && !section->grouped;
		const struct target *target = section->target;

		if (lacks_single_runs(report->question, target) ||
		    ((target->blind_spots & (BLIND_TAIL_CALLED | BLIND_CALLBACKS)) &&
		     !by_samples(target) && !target->func.first_insn))
			return false;
		vec_each(row, &section->rows)
			if (row->unavailable && !row->metric->optional && !(rest && row->supported))
				return false;
	}
	return true;
}
