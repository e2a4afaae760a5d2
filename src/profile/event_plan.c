#include "profile/event_plan.h"

/* Adds the metric at INDEX, followed by the metrics whose ratios have it as their base. */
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

int event_plan_make(struct event_plan *plan, const struct metrics *metrics, struct error *err)
{
	struct ratio ratio;

	plan->counters.pmus = &metrics->pmus;
	for (size_t i = 0; i < metrics->len; i++)
		if (!metrics->at[i].is_time && !metrics_ratio(metrics, i, &ratio))
			plan_event(plan, metrics, i, false);
	return counters_plan(&plan->counters, err);
}

const struct counter *event_plan_counter(const struct event_plan *plan, size_t metric)
{
	for (size_t i = 0; i < plan->counters.list.len; i++)
		if (plan->metric_of[i] == metric)
			return &plan->counters.list.at[i];
	return NULL;
}
