#include "base/statistics.h"

#include <math.h>

#include "base/alloc.h"
#include "base/search.h"

/*
 * Student's t: from a table for up to four degrees of freedom, and above that from a series that is
 * accurate to 0.5%.
 */
static double student_t(enum confidence confidence, double freedom)
{
	static const struct {
		double few[4], series[3];
	} table[] = {
		[CONFIDENCE_95] = { .few = { 12.706, 4.303, 3.182, 2.776 },
				    .series = { 1.96, 2.372, 3.4 } },
		[CONFIDENCE_99] = { .few = { 63.657, 9.925, 5.841, 4.604 },
				    .series = { 2.576, 4.9, 11.6 } },
	};
	const double *series = table[confidence].series;

	if (freedom < 5)
		return table[confidence].few[(int)freedom - 1];
	return series[0] + series[1] / freedom + series[2] / freedom / freedom;
}

double interval_of_mean(enum confidence confidence, double variance, double count)
{
	if (count < 2)
		return NAN;
	return student_t(confidence, count - 1) * sqrt(fmax(variance, 0) / count);
}

double median_of(double *values, size_t count)
{
	if (!count)
		return NAN;
	qsort(values, count, sizeof(*values), by_double);
	return values[(count - 1) / 2];
}

/* The interval is Tukey and McLaughlin's, which comes from the winsorized variance. */
struct mean trimmed_mean(enum confidence confidence, const double *values, size_t count, size_t cut)
{
	auto_free double *sorted = xmemdup(values, count * sizeof(*values));
	double kept = (double)(count - 2 * cut), sum = 0, squares = 0, low, high, centre;

	if (count < 2)
		return (struct mean){ .value = count ? *values : NAN, .error = NAN, .spread = NAN };
	qsort(sorted, count, sizeof(*sorted), by_double);
	low = sorted[cut];
	high = sorted[count - cut - 1];
	for (size_t i = cut; i < count - cut; i++)
		sum += sorted[i];
	centre = (sum + (double)cut * (low + high)) / (double)count;
	for (size_t i = 0; i < count; i++)
		squares += pow(fmin(fmax(sorted[i], low), high) - centre, 2);
	return (struct mean){
		.value = sum / kept,
		.error = interval_of_mean(confidence, squares / (kept - 1), kept),
		.spread = sqrt(squares * (double)count / kept / (kept - 1)),
	};
}
