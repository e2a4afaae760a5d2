/* The sample method: each event's total is estimated from the samples that land in the program. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/statistics.h"
#include "perf/event_names.h"
#include "perf/session.h"
#include "profile/method.h"
#include "profile/task_samples.h"

/* A profile that follows programs runs continuously, so it uses a fifth of the usual rate. */
#define LIGHT_HZ 199

#define SAMPLE_TIMING (10 * MILLISECOND)
#define SHORTEST_INTERRUPT 1000 /* ns */

struct sample_state {
	struct perf_session session;
	struct symbolizer symbolizer;
	double sample_time; /* that one sample takes from the code that it interrupts, in ns */
	size_t metric_of[MAX_METRICS + 1]; /* for each event of the session */
	char *refusals[MAX_METRICS + 1];   /* for each metric that cannot be sampled */
};

struct sampled_target {
	uint64_t from, until; /* the time span in which this window's runs were counted, in ns */
	struct sample_count metrics[MAX_METRICS + 1];
	struct task_samples tasks;     /* when they are grouped; METRICS then has only the rest */
	struct sample_count callbacks; /* the part of the time that is in callbacks */
};

static void count_sample(struct sample_count *count, const struct sample *sample)
{
	count->samples++;
	count->total += sample->weight;
}

static void on_record(void *context, const struct perf_event_header *record,
		      const struct sample *sample)
{
	struct method *method = context;
	struct sample_state *state = method->state;
	struct frame frames[MAX_FRAMES];
	enum group_by by = method->opts->by;
	size_t count, metric;

	if (!sample)
		symbolizer_follow(&state->symbolizer, record);
	if (!sample ||
	    code_map_resolve(&state->symbolizer.code, sample, frames, &count) != IN_PROGRAM)
		return;
	metric = state->metric_of[sample->event];
	vec_each(target, &method->targets) {
		struct sampled_target *sampled = (*target)->state;
		struct sample_count *counts = NULL;

		if ((*target)->prog.info.id !=
			    state->symbolizer.code.images.at[frames[0].image].prog_id ||
		    sample->head->time < sampled->from || sample->head->time >= sampled->until)
			continue;
		if (groups_by_task(by))
			counts = task_samples_of(&sampled->tasks, by, &state->symbolizer, sample);
		count_sample(&(counts ?: sampled->metrics)[metric], sample);
		/* A callback's call chain does not pass through the program's main function. */
		if (metric == method->opts->metrics->time && frames[0].func)
			count_sample(&sampled->callbacks, sample);
	}
}

static int add_event(struct method *method, const struct event *event, const char *name,
		     size_t metric, struct error *err)
{
	struct sample_state *state = method->state;
	uint64_t hz = MIN(sampling_usual_frequency(), method->opts->follow ? LIGHT_HZ : UINT64_MAX);
	int index = perf_session_add_stacks(&state->session, event, name, hz, err);

	if (index < 0)
		return index;
	state->metric_of[index] = metric;
	return 0;
}

static int sample_method_open(struct method *method, struct error *err)
{
	struct sample_state *state = method->state = xcalloc(1, sizeof(*state));
	const struct metrics *metrics = method->opts->metrics;
	struct perf_session_opts opts = { .pmus = &metrics->pmus,
					  .with_cgroups = method->opts->by == GROUP_CGROUP,
					  .large_rings = metrics->len > 2,
					  .on_record = on_record,
					  .context = method };
	int ret = perf_session_open(&state->session, &opts, err);
	struct event clock;

	ret = ret ?: event_lookup(&clock, "cpu-clock:k", "event", &metrics->pmus, err);
	ret = ret ?: add_event(method, &clock, "cpu-clock", metrics->time, err);
	for (size_t i = 0; !ret && i < metrics->len; i++) {
		const struct counter *counter = event_plan_counter(method->events, i);

		if (counter && !counter->refusal &&
		    add_event(method, counter->event, metrics->at[i].name, i, err))
			state->refusals[i] = must(strdup(err->message));
	}
	ret = ret ?: symbolizer_open(&state->symbolizer, !method->opts->follow, err);
	if (!ret && groups_by_task(method->opts->by)) {
		ret = perf_session_follow_processes(&state->session, err);
		symbolizer_read_processes(&state->symbolizer);
	}
	return explain_sampling_privilege(err, ret);
}

static int sample_method_add(struct method *method, struct target *target, struct error *err)
{
	struct sample_state *state = method->state;
	int ret;

	if (method->opts->func)
		return hint(err, fail(err, -EOPNOTSUPP, "samples cannot count a function's runs"),
			    "use 'method probe', or 'prog hotspots ... by func' for its share");
	if (!target->prog.info.jited_prog_len)
		return fail_not_compiled(&target->prog, err);
	/* If only time can be sampled, the kernel's statistics are more accurate. */
	if (!method->opts->method && !runs_unseen(target) && !groups_by_task(method->opts->by) &&
	    state->session.events.len == 1)
		return fail(err, -EOPNOTSUPP, "none of the events can be sampled");
	ret = method->opts->follow ? code_map_add(&state->symbolizer.code, &target->prog, err) : 0;
	if (!ret)
		target->state = xcalloc(1, sizeof(struct sampled_target));
	return ret;
}

static void sample_method_remove(struct method *method, struct target *target)
{
	if (method->opts->follow)
		code_map_remove(&((struct sample_state *)method->state)->symbolizer.code,
				target->prog.info.id);
	task_samples_done(&((struct sampled_target *)target->state)->tasks);
	free(take_ptr(target->state));
}

/* In a loop that only reads the clock, a long gap is an interrupt. Most of them are our samples. */
static int sample_method_calibrate(struct method *method, struct error *err)
{
	struct sample_state *state = method->state;
	double gaps[64];
	size_t count = 0;

	perf_session_enable(&state->session, true);
	for (uint64_t last = now_ns(), end = last + SAMPLE_TIMING;
	     last < end && count < ARRAY_SIZE(gaps);) {
		uint64_t now = now_ns();

		if (now - last > SHORTEST_INTERRUPT)
			gaps[count++] = (double)(now - last);
		last = now;
	}
	perf_session_enable(&state->session, false);
	state->sample_time = count ? median_of(gaps, count) : SHORTEST_INTERRUPT;
	return 0;
}

static double sample_method_cost(const struct method *method)
{
	const struct sample_state *state = method->state;
	double samples = 0;

	vec_each(event, &state->session.events)
		samples += (double)event->samples;
	return samples * state->sample_time;
}

/*
 * Switching the events on takes a while on many CPUs. So they are on for longer than the window,
 * and only the samples within it count. Samples, runs and time then cover the same span. For the
 * same reason, a program that was loaded during this period waits for the next one.
 */
static int sample_method_resume(struct method *method, struct error *err)
{
	perf_session_enable(&((struct sample_state *)method->state)->session, true);
	vec_each(target, &method->targets) {
		struct sampled_target *sampled = (*target)->state;

		if ((*target)->observed_since || (*target)->loaded_after)
			continue;
		target_start_stats(*target);
		sampled->from = (*target)->observed_since;
		sampled->until = NEVER;
	}
	return 0;
}

static void sample_method_pause(struct method *method)
{
	struct sample_state *state = method->state;

	vec_each(target, &method->targets) {
		((struct sampled_target *)(*target)->state)->until = now_ns();
		target_stop_stats(*target);
	}
	perf_session_enable(&state->session, false);
	perf_session_drain(&state->session);
}

static void sample_method_poll(struct method *method)
{
	struct perf_session *session = &((struct sample_state *)method->state)->session;

	perf_session_drain(session);
	if (session->lost || session->throttled)
		vec_each(target, &method->targets)
			(*target)->disturbance =
				"samples were lost or throttled, so the estimates are too low";
	session->lost = session->throttled = 0;
}

/*
 * The statistics are already on for the run count, and they measure time more accurately than
 * samples do. Samples are kept only for what the statistics cannot see.
 */
static struct sums time_by_statistics(const struct target *target, struct sums time,
				      const struct sample_count *all)
{
	const struct sampled_target *sampled = target->state;
	const struct sample_count *unseen = &sampled->callbacks;

	/* Samples cannot tell a direct run from one by a tail call, so they cover both. */
	if (target->blind_spots & BLIND_UNSEEN_ENTRY)
		unseen = all;
	if (runs_unseen(target)) {
		time.samples = unseen->samples;
		time.sampled_total = unseen->total;
		time.samples_are_extra = unseen != all;
	}
	return time;
}

static struct bin *add_estimates(struct tally *tally, const struct sample_state *state,
				 const struct sample_count *counts)
{
	struct bin *bin = tally_add_bin(tally, NO_CPU);

	for (size_t i = 0; i < tally->n_metrics; i++)
		bin->sums[i] = (struct sums){ .estimated = true,
					      .samples = counts[i].samples,
					      .sampled_total = counts[i].total,
					      .refusal = state->refusals[i] };
	return bin;
}

static int sample_method_read(struct method *method, struct target *target, struct tally *tally,
			      struct error *err)
{
	const struct sampled_target *sampled = target->state;
	struct bin *bin = add_estimates(tally, method->state, sampled->metrics);
	struct sums direct = target_read_stats(target);
	size_t time = method->opts->metrics->time;
	bool auto_chosen = !method->opts->method;

	/* The statistics do not tell which task caused a run. */
	target->uncounted = groups_by_task(method->opts->by) ||
			    (runs_unseen(target) && !(auto_chosen && direct.runs));
	bin->runs = bin->paired = target->uncounted ? 0 : direct.runs;
	if (auto_chosen && !target->uncounted)
		bin->sums[time] = time_by_statistics(target, direct, &sampled->metrics[time]);
	for (size_t i = 0; i < sampled->tasks.tasks.len; i++) {
		bin = add_estimates(tally, method->state, sampled->tasks.tasks.at[i].metrics);
		memcpy(&bin->key, keyset_key(&sampled->tasks.keys, i), sizeof(bin->key));
		memcpy(bin->comm, sampled->tasks.tasks.at[i].comm, sizeof(bin->comm));
	}
	return 0;
}

static void sample_method_close(struct method *method)
{
	struct sample_state *state = method->state;

	for (size_t i = 0; i < ARRAY_SIZE(state->refusals); i++)
		free(state->refusals[i]);
	perf_session_close(&state->session);
	symbolizer_close(&state->symbolizer);
	free(state);
}

const struct method_ops sample_method = {
	.name = "sample",
	.flags = METHOD_ESTIMATES | METHOD_SEES_TASKS | METHOD_USES_STATISTICS |
		 METHOD_USES_PERF_EVENTS,
	.open = sample_method_open,
	.add = sample_method_add,
	.remove = sample_method_remove,
	.calibrate = sample_method_calibrate,
	.cost = sample_method_cost,
	.resume = sample_method_resume,
	.pause = sample_method_pause,
	.poll = sample_method_poll,
	.read = sample_method_read,
	.close = sample_method_close,
};
