/* Means, medians and confidence intervals. What cannot be worked out is NAN. */
#pragma once

#include <stddef.h>

enum confidence {
	CONFIDENCE_95,
	CONFIDENCE_99,
};

/* Half the confidence interval of the mean of COUNT values with this VARIANCE, by Student's t. */
double interval_of_mean(enum confidence confidence, double variance, double count);

/* Sorts the VALUES. Of two middle values, it returns the lower one. */
double median_of(double *values, size_t count);

struct mean {
	double value;
	double error;  /* half its confidence interval */
	double spread; /* the standard deviation of one value */
};

/* The mean without the CUT lowest and the CUT highest values. */
struct mean trimmed_mean(enum confidence confidence, const double *values, size_t count,
			 size_t cut);
