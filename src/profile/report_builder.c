#include "profile/report_builder.h"

#include <math.h>
#include <sys/param.h>

#include "attach/cgroup.h"
#include "base/clock.h"
#include "base/search.h"
#include "kernel/retval.h"
#include "profile/choice.h"
#include "profile/cold.h"
#include "profile/notes.h"

struct builder {
	struct report *report;
	const struct method_set *set;
	const struct target *target;
	struct report_prog *prog;
	uint64_t all_runs; /* of the program, in every group */
};

struct bins {
	const struct bin **at;
	size_t len, cap;
};

static char *copy_of(const char *text)
{
	return text ? must(strdup(text)) : NULL;
}

/* Why a row of a method that works has no figures, or NULL. */
static const char *why_unavailable(struct report_row *row, const struct target *target,
				   const struct counter *counter, const struct sums *sums)
{
	const struct figures *figures = &row->figures;

	if (row->estimate && !sums->refusal && !figures->samples &&
	    (figures->runs || target->uncounted || runs_unseen(target)))
		return "no sample landed in the program: it ran too little, or with interrupts off";
	if (row->estimate)
		return sums->refusal;
	if (counter && !target_method_has(target, METHOD_READS_COUNTERS))
		return target->refusal ?: "the kernel's statistics measure only time";
	if (counter && figures->runs && !figures->value && event_needs_counter(counter->event) &&
	    target->prog.info.type == BPF_PROG_TYPE_PERF_EVENT)
		return "the kernel stops the PMU while it runs a program on a hardware event; measure 'time' instead";
	if (!figures->runs && (target->blind_spots & BLIND_CALLBACKS) && !target->func.first_insn &&
	    !sums->samples)
		return "it had no runs, and its callbacks were not seen";
	if (figures->runs && !figures->counted) {
		row->missed_all = true;
		return figures->paired ?
			       "the event was off the PMU during every run" :
			       "every run slept, was preempted or was interrupted by another";
	}
	if (figures->runs && isnan(figures->overhead))
		return "the event was off the PMU while its overhead was measured";
	return NULL;
}

static void compute_cpu_percent(struct report_row *row, const struct builder *builder,
				const struct sums *sums)
{
	const struct figures *figures = &row->figures;
	double percent = builder->prog->seconds > 0 ? 100 / (builder->prog->seconds * SECOND) : NAN;
	double own = figures->runs && !row->estimate ? figures->own * (double)figures->runs : 0;
	struct figures sampled;

	figures_of_samples(&sampled, sums, 0);
	row->share_is_estimate = row->estimate || sums->samples || sums->samples_are_extra;
	if (sums->samples) {
		row->cpu_percent =
			percent * (sampled.value_scaled + (sums->samples_are_extra ? own : 0));
		row->cpu_percent_error = percent * sampled.value_error;
	} else if (!row->unavailable && (figures->runs || !runs_unseen(builder->target))) {
		row->cpu_percent = percent * own;
	}
}

/* The runs may be spread over all the CPUs, which leaves each CPU the longest gap between them. */
static double lowest_cost(const struct report_row *row, const struct builder *builder,
			  const struct bins *bins)
{
	const struct figures *figures = &row->figures;
	double cpus = (double)cpus_count(&builder->set->events.counters.online);
	double gap = builder->prog->seconds * SECOND * cpus / (double)builder->all_runs;

	if (row->unavailable || row->estimate)
		return row->unavailable ? NAN : figures->own;
	for (size_t i = 0; i < bins->len; i++) {
		const struct sums *sums = &bins->at[i]->sums[row->metric];
		double cold;

		if (!sums->runs)
			continue;
		cold = cold_overhead(&sums->overhead, gap - (row->is_time ? figures->measured : 0));
		return isnan(cold) ? NAN : fmax(fmin(figures->measured - cold, figures->own), 0);
	}
	return NAN;
}

static void add_row(struct report_group *group, const struct builder *builder,
		    const struct bins *bins, size_t index)
{
	const struct counter *counter = event_plan_counter(&builder->set->events, index);
	const struct metric *metric = &builder->set->opts->metrics->at[index];
	const struct sums *sums = &bins->at[0]->sums[index];
	const struct target *target = builder->target;
	struct report_row *row = vec_add(&group->rows);

	*row = (struct report_row){
		.name = metric->name,
		.metric = index,
		.is_time = metric->is_time,
		.source = source_of(target, sums),
		.supported = !counter || !counter->refusal || counter->crowded_out,
		.estimate = sums->estimated,
		.cpu_percent = NAN,
		.cpu_percent_error = NAN,
		.raw_ratio = NAN,
		.own_ratio = NAN,
	};
	if (row->estimate)
		figures_of_samples(&row->figures, sums,
				   runs_unseen(target) ? 0 : bins->at[0]->runs);
	else
		figures_of(&row->figures, bins->at, bins->len, index);
	if (counter && counter->refusal)
		row->unavailable = copy_of(counter->refusal);
	else
		row->unavailable = copy_of(
			target->method ? why_unavailable(row, target, counter, sums) : target->why);
	if (row->unavailable && !metric->optional && streq(metric->name, "instructions")) {
		auto_free char *reason = row->unavailable;

		row->unavailable = xasprintf("%s; " USE_PROG_COUNT, reason);
	}
	row->own_low = lowest_cost(row, builder, bins);
	if (row->is_time)
		compute_cpu_percent(row, builder, sums);
	group->runs = MAX(group->runs, row->estimate ? bins->at[0]->runs : row->figures.runs);
	/* The runs that fit no group may be just a few that the kernel skipped. */
	if (row->unavailable && !metric->optional &&
	    !(builder->report->by && group->key.kind == KEY_NONE && row->supported &&
	      !row->estimate))
		builder->report->incomplete = true;
}

static void add_ratios(struct report_group *group, const struct metrics *metrics)
{
	vec_each(row, &group->rows) {
		struct ratio ratio;

		if (row->unavailable || !metrics_ratio(metrics, row->metric, &ratio))
			continue;
		vec_each(base, &group->rows) {
			if (base->metric != ratio.base || base->unavailable)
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

/* True if some metric was known from the start to be unavailable. Time is then shown as well. */
static bool lacks_a_counter(const struct builder *builder)
{
	if (builder->target->uncounted)
		return true;
	vec_each(counter, &builder->set->events.counters.list)
		if (counter->refusal || !target_method_has(builder->target, METHOD_READS_COUNTERS))
			return true;
	return false;
}

static void add_rows(struct report_group *group, const struct builder *builder,
		     const struct bins *bins)
{
	const struct metrics *metrics = builder->set->opts->metrics;
	const struct method *named = named_method(builder->set);
	bool only_time = named && !(named->ops->flags & METHOD_USES_PERF_EVENTS);
	size_t count = lacks_a_counter(builder) ? metrics->len : metrics->n_asked;

	for (size_t i = 0; i < count; i++) {
		const struct counter *counter = event_plan_counter(&builder->set->events, i);
		bool unavailable =
			counter && (only_time || (counter->refusal && !counter->crowded_out));

		if (!metrics->at[i].optional || !unavailable)
			add_row(group, builder, bins, i);
	}
	add_ratios(group, metrics);
}

static struct run_key key_of(const struct bin *bin, enum group_by by)
{
	if (by == GROUP_CPU && bin->cpu != NO_CPU)
		return (struct run_key){ .kind = KEY_VALUE, .value = bin->cpu };
	return bin->key;
}

static int by_group(const void *a, const void *b, void *by)
{
	struct run_key x = key_of(*(const struct bin *const *)a, *(enum group_by *)by);
	struct run_key y = key_of(*(const struct bin *const *)b, *(enum group_by *)by);

	if (x.kind != y.kind)
		return (int)(x.kind - y.kind);
	return COMPARE(x.value, y.value) ?: strncmp(x.comm, y.comm, sizeof(x.comm));
}

static char *label_of(const struct builder *builder, const struct bin *bin)
{
	const struct run_key *key = &bin->key;

	if (key->kind != KEY_VALUE)
		return NULL;
	switch (builder->report->by) {
	case GROUP_RETVAL:
		/* A subprogram's values mean whatever its caller takes them to mean. */
		return builder->target->func.first_insn ?
			       NULL :
			       copy_of(retval_name(builder->prog->type, key->value));
	case GROUP_CGROUP:
		return cgroup_path_of(key->value, builder->prog->sampled);
	case GROUP_COMM:
		return must(strndup(key->comm, sizeof(key->comm)));
	default:
		return *bin->comm ? must(strndup(bin->comm, sizeof(bin->comm))) : NULL;
	}
}

static bool is_idle(const struct bin *bin, size_t n_metrics)
{
	for (size_t i = 0; i < n_metrics; i++)
		if (bin->sums[i].samples)
			return false;
	return !bin->runs;
}

static int costliest_first(const void *a, const void *b)
{
	double x = report_group_total(a), y = report_group_total(b);

	return COMPARE(y, x);
}

/* Adds a bin for every online CPU, so that idle CPUs show up when the load is unbalanced. */
static void add_idle_cpus(struct tally *tally, const struct counters *counters)
{
	for (int cpu = 0; cpu < counters->n_cpus; cpu++)
		if (cpus_contain(&counters->online, cpu))
			tally_add_bin(tally, cpu);
}

static void add_groups(const struct builder *builder, struct tally *tally)
{
	enum group_by by = builder->report->by;
	auto_vec struct bins bins = {};
	size_t first = 0;

	if (by == GROUP_CPU && target_method_has(builder->target, METHOD_SEES_EACH_RUN))
		add_idle_cpus(tally, &builder->set->events.counters);
	if (!tally->bins.len)
		tally_add_bin(tally, NO_CPU);
	bins.at = xcalloc(tally->bins.len, sizeof(const struct bin *));
	vec_each(bin, &tally->bins)
		if (!groups_by_task(by) || !is_idle(bin, tally->n_metrics))
			bins.at[bins.len++] = bin;
	if (!bins.len) {
		tally->bins.at->key = (struct run_key){};
		bins.at[bins.len++] = tally->bins.at;
	}
	qsort_r(bins.at, bins.len, sizeof(const struct bin *), by_group, &by);
	for (size_t end = 1; end <= bins.len; end++) {
		struct report_group *group;

		if (end < bins.len && !by_group(&bins.at[first], &bins.at[end], &by))
			continue;
		group = vec_add(&builder->prog->groups);
		group->key = key_of(bins.at[first], by);
		group->label = label_of(builder, bins.at[first]);
		add_rows(group, builder,
			 &(struct bins){ .at = bins.at + first, .len = end - first });
		first = end;
	}
	if (groups_by_task(by))
		vec_sort(&builder->prog->groups, costliest_first);
}

void report_add(struct report *report, const struct method_set *set, const struct target *target,
		struct tally *tally, uint64_t observed_ns)
{
	struct report_prog *prog = vec_add(&report->progs);
	struct builder builder = { .report = report, .set = set, .target = target, .prog = prog };

	*prog = (struct report_prog){
		.id = target->prog.info.id,
		.type = target->prog.info.type,
		.name = copy_of(target->prog.name),
		.func = set->opts->func ? copy_of(target->func.name) : NULL,
		.method = target->method ? target->method->ops->name : NULL,
		.sampled = target_method_has(target, METHOD_ESTIMATES),
		.why = copy_of(target->why),
		.note = notes_on(target, set->opts, report->clock_tick),
		.verified_insns = target->prog.info.verified_insns,
		.makes_tail_calls = target->makes_tail_calls,
		.kernel_missed = target->kernel_missed,
		.blind_spots = target->blind_spots,
		.disturbed = target->disturbance,
		.has_run_count = target->method && !target->uncounted,
		.seconds = (double)observed_ns / SECOND,
	};
	report->incomplete |= misses_something(target, set->opts);
	vec_each(bin, &tally->bins)
		builder.all_runs += bin->runs;
	add_groups(&builder, tally);
}
