#include "profile/overhead.h"

#include <math.h>
#include <sys/param.h>

#include "base/statistics.h"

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

	for (size_t i = 0; i < count; i++)
		means[i] = batches->at[i].mean;
	return median_of(means, count);
}

struct overhead batches_overhead(const struct batches *batches)
{
	/*
	 * Adding 1 keeps the batches of rare events, such as cache misses, whose median is about 0.
	 */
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
		.error = interval_of_mean(
			CONFIDENCE_95, (squares / runs - offset * offset) * kept / MAX(kept - 1, 1),
			kept),
	};
}
