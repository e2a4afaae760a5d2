#include "profile/budget.h"

#include <math.h>

#include "base/clock.h"

#define USUAL_CYCLE (250 * MILLISECOND)
#define SHORTEST_WINDOW (MILLISECOND / 4)
#define USUAL_CHECK_PERIOD (20 * MILLISECOND)

/* Credit that is not spent is kept for at most this long. */
#define LONGEST_SAVING SECOND

/* A sudden load can overspend before the next check. Measuring stops for at most this long. */
#define LONGEST_DEBT (5 * SECOND)

/* What one cycle may spend. */
static double allowance(const struct budget *budget)
{
	return budget->share * budget->cycle;
}

void budget_init(struct budget *budget, double share, uint64_t interval, uint64_t now)
{
	*budget = (struct budget){
		.share = share,
		.cycle = interval ? fmin((double)interval / 3, USUAL_CYCLE) : USUAL_CYCLE,
		.window_cost = 1,
		.started_at = now,
		.updated_at = now,
	};
}

void budget_fill(struct budget *budget)
{
	budget->credit = budget->share * LONGEST_SAVING;
}

void budget_charge(struct budget *budget, double cost, uint64_t span, uint64_t now)
{
	budget->credit += budget->share * (double)(now - budget->updated_at) - cost;
	budget->credit = fmax(fmin(budget->credit, budget->share * LONGEST_SAVING),
			      -budget->share * LONGEST_DEBT);
	budget->updated_at = now;
	if (span)
		budget->window_cost = cost / (double)span;
}

/* A window that costs less than the budget pays off a small debt without closing. */
bool budget_has_credit(const struct budget *budget)
{
	return budget->credit >
	       (budget->window_cost < budget->share / 2 ? -1 : 0.5) * allowance(budget);
}

double budget_window(const struct budget *budget, uint64_t check_time)
{
	/* Checking gets a quarter of the budget. */
	double period = fmax(USUAL_CHECK_PERIOD, 4 * (double)check_time / budget->share);

	/* A command's load arrives just after the start, so the first checks are close together. */
	period = fmin(period, (double)(budget->updated_at - budget->started_at) / 2);
	return fmax(fmin(fmax(budget->credit, allowance(budget) / 2) / budget->window_cost, period),
		    SHORTEST_WINDOW);
}

double budget_pause(const struct budget *budget, uint64_t switch_time)
{
	return fmax(allowance(budget) + (double)switch_time - budget->credit, 0) / budget->share;
}
