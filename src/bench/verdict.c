#include "bench/verdict.h"

#include <math.h>

#include "base/statistics.h"

const char *const verdict_names[] = { NULL, "same", "faster", "slower", "inconclusive" };

struct estimate estimate_of(const double *rounds, size_t count)
{
	struct mean typical = trimmed_mean(CONFIDENCE_99, rounds, count, count / 5);
	struct mean all = trimmed_mean(CONFIDENCE_99, rounds, count, 0);
	double doubt = fabs(all.value - typical.value);
	const struct mean *chosen = doubt > all.error ? &all : &typical;

	return (struct estimate){ .mean = chosen->value,
				  .error = chosen->error,
				  .spread = chosen->spread,
				  .doubt = chosen == &all ? 0 : doubt };
}

void estimates_reconcile(struct estimate *first, struct estimate *second,
			 const struct estimate *difference)
{
	if (difference->mean >= 0)
		second->mean = first->mean + difference->mean;
	else
		first->mean = second->mean - difference->mean;
}

static double least_change(double of_ns, double resolution)
{
	return fmax(resolution * of_ns, MIN_CHANGE_NS);
}

struct change change_of(const struct estimate *first, const struct estimate *difference,
			double resolution)
{
	double base =
		first->mean > MIN_CHANGE_NS && !(first->mean <= first->error) ? first->mean : NAN;
	double least = least_change(first->mean, resolution), size = fabs(difference->mean);
	struct change change = { .ns = difference->mean,
				 .ns_error = difference->error,
				 .percent = 100 * difference->mean / base,
				 .percent_error = 100 * difference->error / base,
				 .verdict = VERDICT_INCONCLUSIVE };

	if (size > difference->error && size > least)
		change.verdict = difference->mean > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
	else if (size + difference->error <= 2.5 * least)
		change.verdict = VERDICT_SAME;
	return change;
}

/*
 * All rounds of one benchmark share the machine's speed at that time, so the error between two
 * benchmarks also includes the spread of a single round.
 */
struct change change_since(const struct timing *then, const struct timing *now, double resolution)
{
	double drift = then->own.mean * fabs(now->overhead / then->overhead - 1);
	struct estimate difference = {
		.mean = now->own.mean - then->own.mean,
		.error = hypot(then->own.error, now->own.error) +
			 hypot(then->own.spread, now->own.spread) + drift,
	};

	return change_of(&then->own, &difference, resolution);
}

bool is_precise_enough(const struct estimate *estimate, double of_ns, double resolution)
{
	double least = least_change(of_ns, resolution);

	return estimate->error <= least / 3 && estimate->doubt <= least;
}

bool change_exceeds(const struct change *change, double gate_percent)
{
	return change->verdict == VERDICT_SLOWER && !(change->percent <= gate_percent);
}
