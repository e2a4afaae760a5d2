/* What a method has counted for one program, and the figures that follow. Pure arithmetic. */
#pragma once

#include <stdbool.h>

#include "base/alloc.h"
#include "profile/overhead.h"

#define NO_CPU (-1)

/* One metric, over the runs for which it counted throughout. */
struct sums {
	uint64_t runs, total;
	unsigned __int128 squares; /* 0 if the method sees no single runs */
	uint64_t enabled, running;
	uint64_t max;
	uint64_t *buckets; /* BUCKET_COUNT of them, or NULL; these and MAX have the overhead off */
	struct overhead overhead;
	bool by_statistics;

	/* From sampling, there are only these. Time may have both kinds. */
	bool estimated;
	uint64_t samples, sampled_total;
	bool samples_are_extra; /* they cover only what TOTAL leaves out */
	const char *refusal;
};

/* The runs on one CPU with one return value, as far as the method tells those apart. */
struct bin {
	int cpu;
	bool has_retval;
	int64_t retval;
	uint64_t runs;
	uint64_t paired;   /* entry and exit were both seen, and nothing came between */
	struct sums *sums; /* one for each metric */
};

struct tally {
	size_t n_metrics;
	VEC(struct bin) bins;
};

struct bin *tally_add_bin(struct tally *tally, int cpu);
void tally_done(struct tally *tally);

/* Makes SINCE what NOW has counted beyond EARLIER. */
void tally_since(struct tally *since, const struct tally *now, const struct tally *earlier);

/* What is unknown is NAN. */
struct figures {
	uint64_t runs, paired, counted;
	uint64_t value, enabled, running;
	double value_scaled;
	double measured, overhead, own, error; /* for one run */
	uint64_t samples;
	double value_error; /* of an estimate */
	uint64_t max;
	uint64_t *buckets; /* the caller frees them */
};

/* Each cell is scaled by itself, since each CPU multiplexes its counters by itself. */
void figures_of(struct figures *figures, const struct bin *const *bins, size_t count,
		size_t metric);

/* The same, for sums that are estimated from the samples of COUNT runs; 0 if that is unknown. */
void figures_of_samples(struct figures *figures, const struct sums *sums, uint64_t count);

/* The value that SHARE of the counted runs do not exceed. */
double figures_percentile(const struct figures *figures, double share);
