#include "profile/choice.h"

#include "base/cleanup.h"

static const struct method_ops *const implementations[METHOD_COUNT] = {
	[METHOD_PROBE] = &probe_method,
	[METHOD_STATS] = &stats_method,
	[METHOD_SAMPLE] = &sample_method,
};

/* A method is opened once, and if that fails, it fails the same way for every target. */
struct chooser {
	struct profile *profile;
	int open_result[METHOD_COUNT];
	struct error open_error[METHOD_COUNT];
};

void method_close(struct method *method)
{
	if (method->ops)
		method->ops->close(method);
	vec_done(&method->targets);
	method->ops = NULL;
}

static int try_method(struct chooser *chooser, enum method_id id, struct target *target,
		      struct error *err)
{
	struct profile *profile = chooser->profile;
	struct method *method = &profile->methods[id];
	int ret;

	if (target->prog->info.ifindex)
		return fail(err, -EOPNOTSUPP, "%s is offloaded: it runs on a device, not on a CPU",
			    target->prog->name);
	if (!method->ops) {
		*method = (struct method){ .ops = implementations[id],
					   .question = profile->question,
					   .events = &profile->events };
		chooser->open_result[id] = method->ops->open(method, &chooser->open_error[id]);
	}
	if (chooser->open_result[id]) {
		*err = chooser->open_error[id];
		return chooser->open_result[id];
	}
	ret = method->ops->add(method, target, err);
	if (ret)
		return ret;
	target->method = method;
	*vec_add(&method->targets) = target;
	return 0;
}

static bool needs_counters(const struct profile *profile)
{
	vec_each(counter, &profile->events.counters.list)
		if (!counter->refusal)
			return true;
	return false;
}

/* The part of the question that only probes can answer, or NULL. */
static const char *why_probes(const struct profile *profile)
{
	const struct question *question = profile->question;

	if (needs_counters(profile))
		return "only probes read counters around every run";
	if (question->func)
		return "only probes measure one function";
	return question->hist || question->by ? "only probes see each run by itself" : NULL;
}

static const char *why_stats(const struct profile *profile)
{
	const struct metrics *metrics = &profile->question->metrics;

	return metrics->n_asked == 1 && metrics->at[0].is_time ?
		       "it is the lightest way to measure time" :
		       "time is all that this machine can count of what was asked";
}

/* The methods to try, the best first, and why that one is best. */
static const char *rank_methods(const struct profile *profile, const struct target *target,
				const enum method_id **order)
{
	static const enum method_id for_counters[] = { METHOD_PROBE, METHOD_SAMPLE, METHOD_STATS };
	static const enum method_id for_single_runs[] = { METHOD_PROBE, METHOD_STATS,
							  METHOD_SAMPLE };
	static const enum method_id for_time[] = { METHOD_STATS, METHOD_PROBE, METHOD_SAMPLE };
	static const enum method_id for_unseen_runs[] = { METHOD_SAMPLE, METHOD_STATS,
							  METHOD_PROBE };

	if ((target->blind_spots & BLIND_TAIL_CALLED) && !profile->question->func) {
		*order = for_unseen_runs;
		return "only samples see a program that is entered by a tail call";
	}
	if ((target->blind_spots & BLIND_CALLBACKS) && !why_probes(profile)) {
		*order = for_unseen_runs;
		return "only samples see the callbacks of timers and work queues";
	}
	*order = needs_counters(profile) ? for_counters :
		 why_probes(profile)	 ? for_single_runs :
					   for_time;
	return why_probes(profile) ?: why_stats(profile);
}

static int choose_auto(struct chooser *chooser, struct target *target, struct error *err)
{
	const enum method_id *order;
	const char *why = rank_methods(chooser->profile, target, &order);
	int ret = try_method(chooser, order[0], target, err);
	struct error later;

	if (ret && try_method(chooser, order[1], target, &later) &&
	    try_method(chooser, order[2], target, &later)) {
		if (chooser->profile->question->func)
			error_hint(
				err,
				"only probes measure one function: leave out 'func', or see 'prog hotspots ... by func'");
		return ret;
	}
	target->why = xasprintf("%s", ret ? err->message : why);
	if (why_probes(chooser->profile) && target->method->ops != &probe_method)
		target->probe_refusal = xasprintf("%s", target->why);
	return 0;
}

static int choose(struct chooser *chooser, struct target *target, struct error *err)
{
	const struct question *question = chooser->profile->question;
	int ret = question->method ? try_method(chooser, question->method, target, err) :
				     choose_auto(chooser, target, err);

	if (!ret)
		return 0;
	/* Among all programs, one that cannot be measured is reported as such. */
	if (!question->everything || chooser->open_result[question->method ?: METHOD_STATS])
		return ret;
	target->why = xasprintf("%s", err->message);
	return 0;
}

int choose_methods(struct profile *profile, struct error *err)
{
	auto_free struct chooser *chooser = xcalloc(1, sizeof(*chooser));

	chooser->profile = profile;
	vec_each(target, &profile->targets) {
		int ret = choose(chooser, target, err);

		if (ret)
			return ret;
	}
	for (int id = 0; id < METHOD_COUNT; id++)
		if (!profile->methods[id].targets.len)
			method_close(&profile->methods[id]);
	return 0;
}
