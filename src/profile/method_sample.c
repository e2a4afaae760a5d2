/* The sample method: each event's total is estimated from the samples that land in the program. */
#include "base/clock.h"
#include "base/text.h"
#include "kernel/run_stats.h"
#include "perf/event_names.h"
#include "profile/method.h"
#include "profile/stats_calibration.h"
#include "symbols/code_map.h"

struct sampling {
	struct sampler sampler;
	struct code_map code;
	char *refusals[MAX_METRICS + 1]; /* for the metrics that cannot be sampled */
	struct stats_calibration calibration;
	int stats; /* the descriptor that keeps the run counts on */
};

struct sampled {
	struct run_counter runs;
	uint64_t from, until; /* when the runs of this window were counted */
	uint64_t samples[MAX_METRICS + 1], totals[MAX_METRICS + 1];
};

static void on_sample(void *context, const struct sample *sample)
{
	struct method *method = context;
	struct sampling *sampling = method->state;
	struct frame frames[MAX_FRAMES];
	size_t count;

	if (code_map_resolve(&sampling->code, sample, frames, &count) != IN_PROGRAM)
		return;
	vec_each(target, &method->targets) {
		struct sampled *sampled = (*target)->state;

		if ((*target)->prog->info.id == sampling->code.images.at[frames[0].image].prog_id &&
		    sample->time >= sampled->from && sample->time < sampled->until) {
			sampled->samples[sample->event]++;
			sampled->totals[sample->event] += sample->weight;
		}
	}
}

static int sampling_open(struct method *method, struct error *err)
{
	struct sampling *sampling = method->state = xcalloc(1, sizeof(*sampling));
	const struct metrics *metrics = &method->question->metrics;
	const struct event_plan *events = method->events;
	uint64_t hz = sampler_usual_frequency();
	struct event clock;
	int ret;

	sampling->sampler = (struct sampler){ .pmus = &metrics->pmus,
					      .on_sample = on_sample,
					      .on_change = NULL,
					      .context = method,
					      .epoll = -1 };
	sampling->stats = -1;
	sampling->calibration = (struct stats_calibration)STATS_CALIBRATION_INIT;
	ret = event_lookup(&clock, "cpu-clock", "event", &metrics->pmus, err);
	ret = ret ?: sampler_add(&sampling->sampler, &clock, "cpu-clock", metrics->time, hz, err);
	for (size_t i = 0; !ret && i < events->counters.list.len; i++) {
		const struct metric *metric = &metrics->at[events->metric_of[i]];

		if (!events->counters.list.at[i].refusal &&
		    sampler_add(&sampling->sampler, &metric->event, metric->name,
				events->metric_of[i], hz, err))
			sampling->refusals[events->metric_of[i]] = xasprintf("%s", err->message);
	}
	return explain_sampling_privilege(err, ret ?: code_map_open(&sampling->code, NULL, err));
}

static bool samples_a_counter(const struct method *method)
{
	const struct sampling *sampling = method->state;

	for (size_t i = 0; i < method->events->counters.list.len; i++)
		if (!method->events->counters.list.at[i].refusal &&
		    !sampling->refusals[method->events->metric_of[i]])
			return true;
	return false;
}

static int sampling_add(struct method *method, struct target *target, struct error *err)
{
	struct sampling *sampling = method->state;
	int ret;

	if (method->question->func)
		return hint(err, fail(err, -EOPNOTSUPP, "samples cannot count a function's runs"),
			    "use 'method probe', or 'prog hotspots ... by func' for its share");
	if (!target->prog->info.jited_prog_len)
		return fail_not_compiled(target->prog, err);
	/* For time alone, the kernel's statistics do better. */
	if (!method->question->method && !runs_unseen(target) && !samples_a_counter(method))
		return fail(err, -EOPNOTSUPP, "none of the events can be sampled");
	ret = stats_calibration_include(&sampling->calibration, target->prog->info.type, err);
	if (!ret)
		target->state = xcalloc(1, sizeof(struct sampled));
	return ret;
}

static int sampling_calibrate(struct method *method, struct error *err)
{
	return stats_calibrate(&((struct sampling *)method->state)->calibration, err);
}

/*
 * Switching the events on takes a while on many CPUs. So they are on for longer than the window,
 * and only the samples within it count. Samples, runs and time then cover the same span.
 */
static int sampling_resume(struct method *method, struct error *err)
{
	struct sampling *sampling = method->state;

	sampling->stats = run_stats_enable(err);
	if (sampling->stats < 0)
		return sampling->stats;
	sampler_enable(&sampling->sampler, true);
	method->opened_at = now_ns();
	vec_each(target, &method->targets) {
		struct sampled *sampled = (*target)->state;

		sampled->from = now_ns();
		sampled->until = NEVER;
		run_counter_open(&sampled->runs, (*target)->prog->fd);
		(*target)->observing = true;
	}
	return 0;
}

static void sampling_pause(struct method *method)
{
	struct sampling *sampling = method->state;

	method->closed_at = now_ns();
	vec_each(target, &method->targets) {
		struct sampled *sampled = (*target)->state;

		sampled->until = now_ns();
		run_counter_close(&sampled->runs, (*target)->prog->fd);
	}
	closep(&sampling->stats);
	sampler_enable(&sampling->sampler, false);
	sampler_drain(&sampling->sampler);
}

static void sampling_poll(struct method *method)
{
	struct sampling *sampling = method->state;

	sampler_drain(&sampling->sampler);
	if (sampling->sampler.lost || sampling->sampler.throttled)
		vec_each(target, &method->targets)
			(*target)->disturbance =
				"samples were lost or throttled, so the estimates are too low";
	sampling->sampler.lost = sampling->sampler.throttled = 0;
}

static int sampling_read(struct method *method, struct target *target, struct tally *tally,
			 struct error *err)
{
	const struct sampling *sampling = method->state;
	const struct sampled *sampled = target->state;
	struct cell *cell = tally_add_cell(tally, NO_CPU);
	struct run_stats direct = run_counter_read(&sampled->runs, target->prog->fd);
	bool by_choice = method->question->method == METHOD_AUTO;

	target->uncounted = runs_unseen(target) && !(by_choice && direct.runs);
	cell->runs = cell->paired = target->uncounted ? 0 : direct.runs;
	for (size_t i = 0; i < tally->n_metrics; i++)
		cell->sums[i] = (struct sums){ .sampled_total = sampled->totals[i],
					       .estimated = true,
					       .samples = sampled->samples[i],
					       .refusal = sampling->refusals[i] };
	/*
	 * The statistics are on for the run count anyway, and know the time better than samples do.
	 */
	if (by_choice && !target->uncounted) {
		size_t time = method->question->metrics.time;

		cell->sums[time] =
			stats_sums(&sampling->calibration, target->prog->info.type, &direct);
		/* The runs that they do not see are still in the samples' share of a CPU. */
		cell->sums[time].samples = runs_unseen(target) ? sampled->samples[time] : 0;
		cell->sums[time].sampled_total = sampled->totals[time];
	}
	return 0;
}

static void sampling_close(struct method *method)
{
	struct sampling *sampling = method->state;

	vec_each(target, &method->targets)
		free((*target)->state);
	for (size_t i = 0; i < ARRAY_SIZE(sampling->refusals); i++)
		free(sampling->refusals[i]);
	sampler_close(&sampling->sampler);
	code_map_close(&sampling->code);
	stats_calibration_close(&sampling->calibration);
	closep(&sampling->stats);
	free(sampling);
}

const struct method_ops sample_method = {
	.name = "sample",
	.open = sampling_open,
	.add = sampling_add,
	.calibrate = sampling_calibrate,
	.resume = sampling_resume,
	.pause = sampling_pause,
	.poll = sampling_poll,
	.read = sampling_read,
	.close = sampling_close,
};
