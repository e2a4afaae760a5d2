#include "profile/profile.h"

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/text.h"
#include "kernel/run_stats.h"
#include "kernel/tail_call.h"
#include "profile/choice.h"

#define each_method_in_use(method, profile)                            \
	for (struct method *method = (profile)->methods;               \
	     (method) < (profile)->methods + METHOD_COUNT; (method)++) \
		if ((method)->targets.len)

/* Adds the metric at INDEX, and right behind it those that are divided by it. */
static void plan_event(struct event_plan *plan, const struct metrics *metrics, size_t index,
		       bool follows)
{
	plan->metric_of[plan->counters.list.len] = index;
	*vec_add(&plan->counters.list) =
		(struct counter){ .event = &metrics->at[index].event, .follows = follows };
	follows = true;
	for (size_t i = 0; i < metrics->len; i++) {
		struct ratio ratio;

		if (metrics_ratio(metrics, i, &ratio) && ratio.base == index) {
			plan_event(plan, metrics, i, follows);
			follows = false;
		}
	}
}

static int plan_events(struct event_plan *plan, const struct metrics *metrics, struct error *err)
{
	struct ratio ratio;

	plan->counters.pmus = &metrics->pmus;
	for (size_t i = 0; i < metrics->len; i++)
		if (!metrics->at[i].is_time && !metrics_ratio(metrics, i, &ratio))
			plan_event(plan, metrics, i, false);
	return counters_plan(&plan->counters, err);
}

static int fail_no_function(const struct prog *prog, const struct funcs *funcs, const char *name,
			    struct error *err)
{
	int ret = fail(err, -ENOENT, "%s has no function '%s'", prog->name, name);
	char names[768] = "";

	vec_each(func, funcs)
		TEXT_LIST(names, func->name);
	if (!funcs->len)
		return hint(
			err, ret,
			"it has no BTF to name its functions: it was compiled without -g, or its loader left that out");
	return hint(err, ret, "its functions: %s; one that was inlined needs __noinline", names);
}

static int add_target(struct profile *profile, const struct prog *prog, struct error *err)
{
	const struct question *question = profile->question;
	cleanup(funcs_done) struct funcs funcs = {};
	struct func *found = NULL;
	int ret = prog_funcs(prog, &funcs, err);
	struct target *target;

	if (ret)
		return ret;
	vec_each(func, &funcs)
		if (!found && (!question->func || streq(func->name, question->func)))
			found = func;
	if (question->func && !found)
		return question->everything ? 0 :
					      fail_no_function(prog, &funcs, question->func, err);
	target = vec_add(&profile->targets);
	target->prog = prog;
	target->reported.n_metrics = question->metrics.len;
	if (found) {
		target->func = *found;
		found->name = NULL;
	}
	ret = prog_makes_tail_calls(prog, err);
	target->makes_tail_calls = ret > 0;
	return ret < 0 ? ret : blind_spots_of_code(prog, &target->blind_spots, err);
}

static int find_own_calls(struct profile *profile, struct error *err)
{
	auto_close int stats = -1;

	vec_each(target, &profile->targets) {
		if (!is_tracing_type(target->prog->info.type))
			continue;
		if (stats < 0 && (stats = run_stats_enable(err)) < 0)
			return stats;
		if (runs_on_our_calls(target->prog))
			target->blind_spots |= BLIND_OWN_CALLS;
	}
	return 0;
}

static int add_targets(struct profile *profile, struct error *err)
{
	const struct question *question = profile->question;
	auto_vec struct ids tail_called = {};
	int ret;

	vec_each(prog, &question->progs) {
		ret = add_target(profile, prog, err);
		if (ret)
			return ret;
	}
	if (question->func && !profile->targets.len)
		return hint(err,
			    fail(err, -ENOENT, "no program has a function '%s'", question->func),
			    "name the program, to see its functions");
	ret = tail_call_targets(&tail_called, err);
	vec_each(target, &profile->targets)
		if (ids_hold(&tail_called, target->prog->info.id))
			target->blind_spots |= BLIND_TAIL_CALLED;
	return ret ?: find_own_calls(profile, err);
}

static bool is_ours(void *context, uint32_t prog_id)
{
	struct profile *profile = context;

	each_method_in_use(method, profile)
		if (method->ops->owns && method->ops->owns(method, prog_id))
			return true;
	return false;
}

static int watch_tracers(struct profile *profile, struct error *err)
{
	int ret = tracers_update(&profile->tracers, err);

	vec_each(target, &profile->targets) {
		target->traced = false;
		vec_each(tracer, &profile->tracers) {
			if (tracer->target_id == target->prog->info.id) {
				target->traced = true;
				target->disturbance = TRACER_DISTURBANCE;
			} else if (tracer->host_id == target->prog->info.id) {
				target->disturbance =
					"one of its extensions was traced, and that cost is in these figures";
			}
		}
	}
	return ret;
}

int profile_open(struct profile *profile, const struct question *question, struct error *err)
{
	auto_close int stats = -1;
	int ret;

	profile->question = question;
	cpus_watch_look(&profile->cpus);
	ret = add_targets(profile, err) ?: plan_events(&profile->events, &question->metrics, err);
	if (ret)
		return ret;
	profile->tracers = (struct tracers){ .ignore = is_ours, .context = profile };
	ret = watch_tracers(profile, err) ?: choose_methods(profile, err);
	/* Sampling has the statistics on for its run counts, and probes cost more then. */
	if (!ret && profile->methods[METHOD_SAMPLE].targets.len &&
	    (stats = run_stats_enable(err)) < 0)
		return stats;
	each_method_in_use(method, profile)
		if (!ret && method->ops->calibrate)
			ret = method->ops->calibrate(method, err);
	return ret;
}

/* Statistics come on first and go off last, so that probes always count as they were calibrated. */
int profile_resume(struct profile *profile, struct error *err)
{
	int ret = watch_tracers(profile, err);

	for (int id = METHOD_COUNT - 1; !ret && id > METHOD_AUTO; id--) {
		struct method *method = &profile->methods[id];

		ret = method->targets.len ? method->ops->resume(method, err) : 0;
	}
	profile->measuring = !ret;
	return ret;
}

void profile_pause(struct profile *profile)
{
	if (!profile->measuring)
		return;
	profile->measuring = false;
	each_method_in_use(method, profile) {
		method->ops->pause(method);
		vec_each(target, &method->targets) {
			if ((*target)->observing)
				(*target)->observed_ns += method->closed_at - method->opened_at;
			(*target)->observing = false;
		}
	}
}

int profile_poll(struct profile *profile, struct error *err)
{
	if (cpus_watch_look(&profile->cpus))
		vec_each(target, &profile->targets)
			if (target->method && target->method->ops != &stats_method)
				target->disturbance = CPUS_CHANGED;
	each_method_in_use(method, profile)
		if (method->ops->poll)
			method->ops->poll(method);
	return watch_tracers(profile, err);
}

int profile_recalibrate(struct profile *profile, struct error *err)
{
	int ret = 0;

	each_method_in_use(method, profile)
		if (!ret && method->ops->recalibrate)
			ret = method->ops->recalibrate(method, err);
	return ret;
}

int profile_take(struct profile *profile, struct target *target, struct tally *tally,
		 uint64_t *observed_ns, struct error *err)
{
	cleanup(tally_done) struct tally now = { .n_metrics = profile->question->metrics.len };
	struct method *method = target->method;
	uint64_t observed = target->observed_ns;
	struct tally earlier = target->reported;
	int ret;

	if (method && target->observing)
		observed += now_ns() - method->opened_at;
	ret = method ? method->ops->read(method, target, &now, err) : 0;
	if (ret)
		return ret;
	tally_since(tally, &now, &earlier);
	*observed_ns = observed - target->reported_ns;
	target->reported = now;
	target->reported_ns = observed;
	now = earlier;
	return 0;
}

void profile_next_period(struct profile *profile)
{
	vec_each(target, &profile->targets)
		if (!target->traced)
			target->disturbance = NULL;
}

const struct counter *profile_counter(const struct profile *profile, size_t metric)
{
	for (size_t i = 0; i < profile->events.counters.list.len; i++)
		if (profile->events.metric_of[i] == metric)
			return &profile->events.counters.list.at[i];
	return NULL;
}

void profile_close(struct profile *profile)
{
	for (int id = 0; id < METHOD_COUNT; id++)
		method_close(&profile->methods[id]);
	vec_each(target, &profile->targets) {
		free(target->func.name);
		free(target->why);
		free(target->probe_refusal);
		tally_done(&target->reported);
	}
	vec_done(&profile->targets);
	vec_done(&profile->tracers);
	cpus_watch_done(&profile->cpus);
	counters_done(&profile->events.counters);
}
