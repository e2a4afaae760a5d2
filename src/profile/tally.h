/*
 * The raw sums that a method has counted for one program, and the figures that are computed from
 * them. This is where the overhead of measuring is subtracted. It is pure arithmetic.
 */
#pragma once

#include <stdbool.h>

#include "base/alloc.h"
#include "profile/overhead.h"

#define NO_CPU (-1)

/*
 * The sums of one metric, over the runs during which it counted from entry to exit. ENABLED and
 * RUNNING are in ns. TOTAL and MAX are in the metric's unit, which is ns for time.
 */
struct sums {
	uint64_t runs, total;
	unsigned __int128 squares; /* 0 if the method sees no single runs */
	uint64_t enabled, running;
	uint64_t max;
	/* BUCKET_COUNT counts, or NULL. The buckets and MAX have the overhead subtracted. */
	uint64_t *buckets;
	struct overhead overhead;
	bool by_statistics;

	/* Sampling fills in only the fields below. Time may have both these and the ones above. */
	bool estimated;
	uint64_t samples, sampled_total;
	bool samples_are_extra; /* they cover only what TOTAL leaves out */
	const char *refusal;
};

/* In the order in which groups are shown. */
enum key_kind {
	KEY_VALUE = -2,
	KEY_INTERRUPT, /* no task caused these runs */
	KEY_NONE,      /* all the runs, or those that fit no group */
};

/* What a group of runs has in common. It has no padding, so it can be compared as bytes. */
struct run_key {
	int64_t value; /* a return value, a pid or a cgroup id */
	char comm[16];
	int64_t kind; /* an enum key_kind */
};

/* The runs on one CPU with one key, as far as the method tells those apart. */
struct bin {
	int cpu;
	struct run_key key;
	char comm[16]; /* for a key that is a pid: the name of one of its threads */
	uint64_t runs;
	/* runs whose entry and exit were both seen, with no task switch or other run between */
	uint64_t paired;
	struct sums *sums; /* one for each metric */
};

struct tally {
	size_t n_metrics;
	VEC(struct bin) bins;
};

struct bin *tally_add_bin(struct tally *tally, int cpu);
void tally_done(struct tally *tally);

/* Initialises SINCE with the difference NOW - EARLIER. */
void tally_since(struct tally *since, const struct tally *now, const struct tally *earlier);

/* The results for one metric, in its unit (ns for time). An unknown value is NAN. */
struct figures {
	uint64_t runs, paired, counted;
	uint64_t value, enabled, running;
	double value_scaled;
	/* for one run; OWN is MEASURED - OVERHEAD, and ERROR is half its 95% interval */
	double measured, overhead, own, error;
	uint64_t samples;
	double value_error; /* of an estimate */
	uint64_t max;
	uint64_t *buckets; /* the caller frees them */
};

/*
 * Computes the figures of METRIC over COUNT bins, and subtracts the overhead. Each bin is scaled
 * separately, since each CPU multiplexes its counters independently.
 */
void figures_of(struct figures *figures, const struct bin *const *bins, size_t count,
		size_t metric);

/* The same, for sums that are estimated from the samples of COUNT runs; 0 if that is unknown. */
void figures_of_samples(struct figures *figures, const struct sums *sums, uint64_t count);

/* The wider side of the 95% interval of a number of SAMPLES, which is a Poisson count. */
double sample_count_error(double samples);

/* The value that SHARE of the counted runs do not exceed. */
double figures_percentile(const struct figures *figures, double share);
