#include "bench/verdict.h"

#include <math.h>

#include "base/alloc.h"
#include "base/search.h"
#include "base/statistics.h"

const char *const verdict_names[] = { NULL, "same", "faster", "slower", "inconclusive" };

/* Stalls are fewer than this share of the runs, and longer than the others by this factor and
 * margin. */
#define STALL_SHARE 0.005
#define STALL_FACTOR 2
#define STALL_MARGIN_NS 1000

/*
 * The mean of all runs is chosen if it is this many of its errors from the steady mean. When chance
 * causes that, the verdict is likely to be false, so the bar is higher than the interval itself.
 */
#define BEYOND_CHANCE 1.5

struct sample sample_of_runs(double *runs, size_t count)
{
	struct sample sample = {};
	double limit;

	qsort(runs, count, sizeof(*runs), by_double);
	limit = STALL_FACTOR * runs[count - 1 - (size_t)(STALL_SHARE * (double)count)] +
		STALL_MARGIN_NS;
	for (size_t i = 0; i < count; i++) {
		sample.all += runs[i] / (double)count;
		sample.steady += fmin(runs[i], limit) / (double)count;
	}
	return sample;
}

static struct mean mean_of(const struct samples *rounds, bool steady)
{
	auto_vec VEC(double) values = {};

	vec_each(round, rounds)
		*vec_add(&values) = steady ? round->steady : round->all;
	return trimmed_mean(CONFIDENCE_99, values.at, values.len, steady ? values.len / 5 : 0);
}

struct estimate estimate_of(const struct samples *rounds)
{
	struct mean typical = mean_of(rounds, true), all = mean_of(rounds, false);
	double doubt = fabs(all.value - typical.value);
	const struct mean *chosen = doubt > BEYOND_CHANCE * all.error ? &all : &typical;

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

/* 99% of a normal distribution is within this many standard deviations. */
#define DEVIATIONS_99 2.576

void estimate_add_placement(struct estimate *difference, const struct samples *pairs, size_t fixed)
{
	auto_vec VEC(double) values = {};
	double spread;

	vec_each(pair, pairs)
		*vec_add(&values) = pair->steady;
	spread = trimmed_mean(CONFIDENCE_99, values.at, values.len, values.len / 20).spread;
	difference->error =
		hypot(difference->error, DEVIATIONS_99 * spread * sqrt((double)fixed / 2));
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
