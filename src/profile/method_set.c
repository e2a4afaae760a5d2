#include "profile/method_set.h"

#define each_method_in_use(method, set)                         \
	for (typeof(&*(set)->methods) method = (set)->methods;  \
	     (method) < (set)->methods + N_METHODS; (method)++) \
		if ((method)->targets.len)

void method_set_init(struct method_set *set, const struct method_ops *const *ops,
		     const struct profile_opts *opts, size_t most_targets)
{
	set->opts = opts;
	for (size_t i = 0; i < N_METHODS; i++)
		set->methods[i] = (struct method){ .ops = ops[i],
						   .opts = opts,
						   .events = &set->events,
						   .most_targets = most_targets };
}

int method_set_add(struct method_set *set, size_t index, struct target *target, struct error *err)
{
	struct method *method = &set->methods[index];
	int ret;

	if (!method->is_open && !method->open_result) {
		method->is_open = true;
		method->open_result = method->ops->open(method, &method->open_error);
	}
	if (method->open_result) {
		*err = method->open_error;
		return method->open_result;
	}
	ret = method->ops->add(method, target, err);
	if (ret)
		return ret;
	target->method = method;
	*vec_add(&method->targets) = target;
	return 0;
}

void method_set_remove(struct target *target)
{
	struct method *method = take_ptr(target->method);
	size_t at;

	if (!method)
		return;
	if (method->ops->remove)
		method->ops->remove(method, target);
	for (at = method->targets.len - 1; method->targets.at[at] != target; at--)
		;
	method->targets.at[at] = method->targets.at[--method->targets.len];
}

void method_set_close_unused(struct method_set *set)
{
	for (struct method *method = set->methods; method < set->methods + N_METHODS; method++) {
		if (!method->is_open || method->targets.len)
			continue;
		if (method->ops->close)
			method->ops->close(method);
		vec_done(&method->targets);
		method->is_open = false;
	}
}

bool method_set_has(const struct method_set *set, unsigned int flags)
{
	each_method_in_use(method, set)
		if (method->ops->flags & flags)
			return true;
	return false;
}

int method_set_calibrate(struct method_set *set, struct error *err)
{
	int ret = 0;

	each_method_in_use(method, set)
		if (!ret && method->ops->calibrate)
			ret = method->ops->calibrate(method, err);
	return ret;
}

int method_set_resume(struct method_set *set, struct error *err)
{
	int ret = 0;

	each_method_in_use(method, set)
		ret = ret ?: method->ops->resume(method, err);
	return ret;
}

void method_set_pause(struct method_set *set)
{
	each_method_in_use(method, set)
		method->ops->pause(method);
}

void method_set_poll(struct method_set *set)
{
	each_method_in_use(method, set)
		if (method->ops->poll)
			method->ops->poll(method);
}

double method_set_cost(const struct method_set *set)
{
	double cost = 0;

	each_method_in_use(method, set)
		cost += method->ops->cost ? method->ops->cost(method) : 0;
	return cost;
}

bool method_set_owns(const struct method_set *set, uint32_t prog_id)
{
	each_method_in_use(method, set)
		if (method->ops->owns && method->ops->owns(method, prog_id))
			return true;
	return false;
}

int method_set_take(struct method_set *set, struct target *target, uint64_t now,
		    struct tally *tally, uint64_t *observed_ns, struct error *err)
{
	struct tally total = { .n_metrics = set->opts->metrics->len };
	int ret =
		target->method ? target->method->ops->read(target->method, target, &total, err) : 0;

	if (ret) {
		tally_done(&total);
		return ret;
	}
	tally_since(tally, &total, &target->reported);
	tally_done(&target->reported);
	target->reported = total;
	if (target->observed_since) {
		target_stop_observing(target, now);
		target->observed_since = now;
	}
	*observed_ns = target->observed_ns;
	target->observed_ns = 0;
	return 0;
}

void method_set_done(struct method_set *set)
{
	each_method_in_use(method, set)
		while (method->targets.len)
			method_set_remove(method->targets.at[method->targets.len - 1]);
	method_set_close_unused(set);
	counters_done(&set->events.counters);
}
