#include "profile/cost_meter.h"

#include <math.h>

#include "base/clock.h"

int cost_meter_open_window(struct cost_meter *meter, struct error *err)
{
	int ret = meter->active && meter->statistics_add ?
			  machine_runs_start(&meter->machine, meter->budget->share > 0, err) :
			  0;

	meter->counted_until = meter->active ? now_ns() : 0;
	return ret;
}

int cost_meter_count(struct cost_meter *meter, uint64_t now, bool closed, struct error *err)
{
	uint64_t span = now - meter->counted_until;
	double runs = 0, methods, cost;
	int ret;

	if (!meter->counted_until)
		return 0;
	ret = meter->statistics_add ? machine_runs_take(&meter->machine, span, &runs, err) : 0;
	methods = method_set_cost(meter->methods);
	cost = runs * meter->statistics_add + fmax(methods - meter->methods_cost, 0);
	meter->methods_cost = methods;
	meter->added += cost;
	meter->counted_until = closed ? 0 : now;
	/* The moment between a check and closing is too short to show what a window costs. */
	budget_charge(meter->budget, cost, closed ? 0 : span, now_ns());
	return ret;
}

double cost_meter_take(struct cost_meter *meter)
{
	uint64_t cpu_time = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	double cost = meter->added + (double)(cpu_time - meter->period_cpu_time);

	meter->added = 0;
	meter->period_cpu_time = cpu_time;
	return meter->active ? cost : NAN;
}
