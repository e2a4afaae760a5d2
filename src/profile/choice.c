#include "profile/choice.h"

#include "base/log.h"

extern const struct method_ops probe_method, stats_method, sample_method;

const struct method_ops *const real_methods[N_METHODS] = {
	[METHOD_PROBE] = &probe_method,
	[METHOD_STATS] = &stats_method,
	[METHOD_SAMPLE] = &sample_method,
};

const char *const method_names[] = { "auto", "probe", "stats", "sample", NULL };

/* The methods to try, the best one first, and why that one is best. */
struct preference {
	enum method_id order[N_METHODS];
	size_t count;
	const char *why;
};

#define PREFER(reason, ...)                                                  \
	((struct preference){ .order = { __VA_ARGS__ },                      \
			      .count = ARRAY_SIZE(((int[]){ __VA_ARGS__ })), \
			      .why = (reason) })

const char *source_of(const struct target *target, const struct sums *sums)
{
	if (!target->method)
		return NULL;
	return sums->by_statistics ? stats_method.name : target->method->ops->name;
}

const struct method *named_method(const struct method_set *set)
{
	for (size_t i = 0; set->opts->method && i < N_METHODS; i++)
		if (streq(set->methods[i].ops->name, set->opts->method))
			return &set->methods[i];
	return NULL;
}

static bool needs_counters(const struct method_set *set)
{
	vec_each(counter, &set->events.counters.list)
		if (!counter->refusal)
			return true;
	return false;
}

/* What was asked for that only probes can measure, or NULL. */
static const char *why_probes(const struct method_set *set)
{
	if (needs_counters(set))
		return "only probes read counters around every run";
	if (set->opts->func)
		return "only probes measure one function";
	return set->opts->hist || set->opts->by ? "only probes see each run by itself" : NULL;
}

static const char *why_stats(const struct metrics *metrics)
{
	if (metrics->n_asked == 1 && metrics->at[0].is_time)
		return "it is the lightest way to measure time";
	if (!metrics->pmus.n_core)
		return "this machine has no hardware counters, so only time was measured";
	return "this machine cannot count the other metrics, so only time was measured";
}

static struct preference preference_for(const struct method_set *set, const struct target *target)
{
	const char *for_callbacks = "only samples see the callbacks of timers and work queues";
	const char *for_time = why_stats(set->opts->metrics), *for_probes = why_probes(set);
	bool has_callbacks = target->blind_spots & BLIND_CALLBACKS;

	/*
	 * A monitor avoids probes, which would keep the program loaded. It does not sample
	 * tail-called programs either, because they are too common to sample continuously.
	 */
	if (set->opts->follow)
		return has_callbacks ? PREFER(for_callbacks, METHOD_SAMPLE, METHOD_STATS) :
				       PREFER(for_time, METHOD_STATS);
	if ((target->blind_spots & BLIND_TAIL_CALLED) && !set->opts->func)
		return PREFER("only samples see a program that is entered by a tail call",
			      METHOD_SAMPLE, METHOD_STATS, METHOD_PROBE);
	if (has_callbacks && !for_probes)
		return PREFER(for_callbacks, METHOD_SAMPLE, METHOD_STATS, METHOD_PROBE);
	if (needs_counters(set) || groups_by_task(set->opts->by))
		return PREFER(for_probes, METHOD_PROBE, METHOD_SAMPLE, METHOD_STATS);
	if (for_probes)
		return PREFER(for_probes, METHOD_PROBE, METHOD_STATS, METHOD_SAMPLE);
	return PREFER(for_time, METHOD_STATS, METHOD_PROBE, METHOD_SAMPLE);
}

/* ERR gets the failure of the first method that was tried, even if a later one works. */
static int try_in_order(struct method_set *set, const struct preference *preference,
			struct target *target, struct error *err)
{
	unsigned int required = set->opts->required;
	struct error later;
	int first = 0;

	for (size_t i = 0; i < preference->count && !target->method; i++) {
		enum method_id id = preference->order[i];

		if ((set->methods[id].ops->flags & required) != required)
			continue;
		if (first)
			(void)method_set_add(set, id, target, &later);
		else
			first = method_set_add(set, id, target, err);
	}
	return first;
}

static int choose_best(struct method_set *set, struct target *target, struct error *err)
{
	struct preference preference = preference_for(set, target);
	int ret = try_in_order(set, &preference, target, err);

	if (!target->method && set->opts->func)
		error_hint(
			err,
			"only probes measure one function: leave out 'func', or see 'prog hotspots ... by func'");
	if (!target->method)
		return ret;
	target->why = must(strdup(ret ? err->message : preference.why ?: ""));
	if (why_probes(set) && !target_method_has(target, METHOD_SEES_EACH_RUN))
		target->refusal = must(strdup(target->why));
	if (ret && set->opts->follow && !set->warned) {
		log_warning("the callbacks of timers and work queues are left out: %s; %s",
			    err->message, err->hint);
		set->warned = true;
	}
	return 0;
}

int choose_method(struct method_set *set, struct target *target, struct error *err)
{
	const struct method *named = named_method(set);
	int ret;

	if (target->prog.info.ifindex)
		ret = fail(err, -EOPNOTSUPP, "%s is offloaded: it runs on a device, not on a CPU",
			   target->prog.name);
	else if (named)
		ret = method_set_add(set, named - set->methods, target, err);
	else
		ret = choose_best(set, target, err);
	/* If the method itself does not work here, no other program will fare better. */
	if (!ret || !set->opts->lenient || (named ?: &set->methods[METHOD_STATS])->open_result)
		return ret;
	target->why = must(strdup(err->message));
	return 0;
}
