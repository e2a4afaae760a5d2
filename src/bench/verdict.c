#include "bench/verdict.h"

#include <math.h>

#include "base/alloc.h"
#include "base/search.h"

const char *const verdict_names[] = { NULL, "same", "faster", "slower", "inconclusive" };

/* Student's t. Beyond the table, a series that is within 0.5% of it. */
static double t_99(size_t freedom)
{
	static const double few[] = { 63.657, 9.925, 5.841, 4.604 };
	double f = (double)freedom;

	return freedom < 5 ? few[freedom - 1] : 2.576 + 4.9 / f + 11.6 / f / f;
}

/* A trimmed mean, with Tukey and McLaughlin's interval from the winsorized variance. */
static struct estimate trimmed_mean(const double *rounds, size_t count, size_t cut)
{
	auto_free double *sorted = xmemdup(rounds, count * sizeof(*rounds));
	size_t kept = count - 2 * cut;
	double sum = 0, all, squares = 0;

	if (count < 2)
		return (struct estimate){ .mean = count ? *rounds : NAN,
					  .error = NAN,
					  .spread = NAN };
	qsort(sorted, count, sizeof(*sorted), by_double);
	for (size_t i = cut; i < count - cut; i++)
		sum += sorted[i];
	all = sum + (double)cut * (sorted[cut] + sorted[count - cut - 1]);
	for (size_t i = 0; i < count; i++)
		squares += pow(fmin(fmax(sorted[i], sorted[cut]), sorted[count - cut - 1]) -
				       all / (double)count,
			       2);
	return (struct estimate){
		.mean = sum / (double)kept,
		.error = t_99(kept - 1) * sqrt(squares / (double)kept / (double)(kept - 1)),
		.spread = sqrt(squares * (double)count / (double)kept / (double)(kept - 1))
	};
}

struct estimate estimate_of(const double *rounds, size_t count)
{
	struct estimate typical = trimmed_mean(rounds, count, count / 5),
			all = trimmed_mean(rounds, count, 0);

	typical.doubt = fabs(all.mean - typical.mean);
	return typical.doubt > all.error ? all : typical;
}

static double least_change(double of_ns, double resolution)
{
	return fmax(resolution * of_ns, LEAST_NS);
}

struct change change_of(const struct estimate *first, const struct estimate *difference,
			double resolution)
{
	double base = first->mean > LEAST_NS && !(first->mean <= first->error) ? first->mean : NAN;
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

/* Rounds in one run share its speed, so here it is a single round's spread that counts. */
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

bool is_tight(const struct estimate *estimate, double of_ns, double resolution)
{
	double least = least_change(of_ns, resolution);

	return estimate->error <= least / 3 && estimate->doubt <= least;
}

bool change_exceeds(const struct change *change, double gate_percent)
{
	return change->verdict == VERDICT_SLOWER && !(change->percent <= gate_percent);
}
