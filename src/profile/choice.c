#include "profile/choice.h"

#include "base/cleanup.h"

static const struct method_ops *const implementations[METHOD_COUNT] = {
	[METHOD_PROBE] = &probe_method,
	[METHOD_STATS] = &stats_method,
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
	vec_free(&method->targets);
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
		*method =
			(struct method){ implementations[id], profile->question, &profile->events };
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

/* The part of the question that only probes can answer, or NULL. */
static const char *why_probes(const struct profile *profile)
{
	const struct question *question = profile->question;

	vec_each(counter, &profile->events.counters.list)
		if (!counter->refusal)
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

static int choose_auto(struct chooser *chooser, struct target *target, struct error *err)
{
	const char *need = why_probes(chooser->profile);
	struct error first;
	int ret = try_method(chooser, need ? METHOD_PROBE : METHOD_STATS, target, &first);

	if (!ret) {
		target->why = xasprintf("%s", need ?: why_stats(chooser->profile));
		return 0;
	}
	if (try_method(chooser, need ? METHOD_STATS : METHOD_PROBE, target, err)) {
		*err = first;
		if (chooser->profile->question->func)
			error_hint(err, "only probes measure one function: leave out 'func'");
		return ret;
	}
	target->why = xasprintf("%s", first.message);
	target->probe_refusal = need ? xasprintf("%s", first.message) : NULL;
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
