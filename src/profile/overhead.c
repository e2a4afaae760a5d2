#include "profile/overhead.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/search.h"

#define OUTLIER_RATIO 1.1

void batches_add(struct batches *batches, uint64_t total, uint64_t runs)
{
	if (runs)
		batches->at[batches->added++ % MAX_BATCHES] =
			(struct batch){ .mean = (double)total / (double)runs, .runs = runs };
}

double batches_median(const struct batches *batches)
{
	size_t count = MIN(batches->added, MAX_BATCHES);
	double means[MAX_BATCHES];

	if (!count)
		return NAN;
	for (size_t i = 0; i < count; i++)
		means[i] = batches->at[i].mean;
	qsort(means, count, sizeof(*means), by_double);
	return means[(count - 1) / 2];
}

struct overhead batches_overhead(const struct batches *batches)
{
	/* The 1 spares rare events, such as cache misses, whose median is about 0. */
	double median = batches_median(batches), limit = median * OUTLIER_RATIO + 1;
	double runs = 0, sum = 0, squares = 0, kept = 0, offset;

	for (size_t i = 0; i < MIN(batches->added, MAX_BATCHES); i++) {
		const struct batch *batch = &batches->at[i];
		double weight = (double)batch->runs, distance = batch->mean - median;

		if (batch->mean > limit)
			continue;
		runs += weight;
		sum += weight * distance;
		squares += weight * distance * distance;
		kept++;
	}
	if (!kept)
		return (struct overhead){ .mean = NAN, .error = NAN };
	offset = sum / runs;
	return (struct overhead){
		.mean = median + offset,
		.error = interval_95((squares / runs - offset * offset) * kept / MAX(kept - 1, 1),
				     kept),
	};
}

double interval_95(double variance, double count)
{
	static const double few[] = { 12.706, 4.303, 3.182, 2.776 };
	double freedom = count - 1, t;

	if (count < 2)
		return NAN;
	/* Beyond the table, a series that is within 0.3% of t. */
	t = freedom < 5 ? few[(int)freedom - 1] : 1.96 + 2.372 / freedom + 3.4 / freedom / freedom;
	return t * sqrt(fmax(variance, 0) / count);
}
