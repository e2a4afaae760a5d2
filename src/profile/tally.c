#include "profile/tally.h"

#include <math.h>
#include <sys/param.h>

#include "base/keyset.h"
#include "base/statistics.h"
#include "skeleton/buckets.h"

struct bin *tally_add_bin(struct tally *tally, int cpu)
{
	struct bin *bin = vec_add(&tally->bins);

	bin->cpu = cpu;
	bin->sums = xcalloc(tally->n_metrics, sizeof(*bin->sums));
	return bin;
}

void tally_done(struct tally *tally)
{
	vec_each(bin, &tally->bins) {
		for (size_t i = 0; i < tally->n_metrics; i++)
			free(bin->sums[i].buckets);
		free(bin->sums);
	}
	vec_done(&tally->bins);
}

struct bin_identity {
	struct run_key key;
	int64_t cpu;
};

static const struct sums nothing;

/*
 * Returns NOW - EARLIER, clamped between 0 and MOST. A reading that is taken while a probe updates
 * its sums may count a run as valid before the probe has marked it as missed.
 */
static uint64_t change_in(uint64_t now, uint64_t earlier, uint64_t most)
{
	return now > earlier ? MIN(now - earlier, most) : 0;
}

static void sums_since(struct sums *since, const struct sums *now, const struct sums *earlier,
		       uint64_t paired)
{
	uint64_t top = 0;

	*since = *now;
	since->runs = change_in(now->runs, earlier->runs, paired);
	since->total -= earlier->total;
	/* These fall once, when a target that had only callbacks gets its first direct run. */
	since->samples = change_in(now->samples, earlier->samples, UINT64_MAX);
	since->sampled_total = change_in(now->sampled_total, earlier->sampled_total, UINT64_MAX);
	since->squares -= earlier->squares;
	since->enabled -= earlier->enabled;
	since->running -= earlier->running;
	if (!now->buckets)
		return;
	since->buckets = xcalloc(BUCKET_COUNT, sizeof(*since->buckets));
	for (size_t i = 0; i < BUCKET_COUNT; i++) {
		since->buckets[i] = now->buckets[i] - (earlier->buckets ? earlier->buckets[i] : 0);
		if (since->buckets[i])
			top = bucket_lowest(i + 1) - 1;
	}
	/*
	 * Unless the period set a new overall maximum, its own is known only from its highest
	 * bucket.
	 */
	if (now->max == earlier->max)
		since->max = MIN(now->max, top);
}

void tally_since(struct tally *since, const struct tally *now, const struct tally *earlier)
{
	cleanup(keyset_done) struct keyset index = { .key_size = sizeof(struct bin_identity) };

	*since = (struct tally){ .n_metrics = now->n_metrics };
	vec_each(bin, &earlier->bins)
		keyset_add(&index, &(struct bin_identity){ .key = bin->key, .cpu = bin->cpu });
	vec_each(bin, &now->bins) {
		size_t at = keyset_find(&index,
					&(struct bin_identity){ .key = bin->key, .cpu = bin->cpu });
		const struct bin *before = at == KEY_ABSENT ? NULL : &earlier->bins.at[at];
		struct bin *change = tally_add_bin(since, bin->cpu);

		change->key = bin->key;
		memcpy(change->comm, bin->comm, sizeof(change->comm));
		change->runs = bin->runs - (before ? before->runs : 0);
		change->paired = change_in(bin->paired, before ? before->paired : 0, change->runs);
		for (size_t i = 0; i < now->n_metrics; i++)
			sums_since(&change->sums[i], &bin->sums[i],
				   before ? &before->sums[i] : &nothing, change->paired);
	}
}

static void add_buckets(struct figures *figures, const struct sums *sums)
{
	if (!sums->buckets)
		return;
	figures->buckets = figures->buckets ?: xcalloc(BUCKET_COUNT, sizeof(*figures->buckets));
	for (size_t i = 0; i < BUCKET_COUNT; i++)
		figures->buckets[i] += sums->buckets[i];
	figures->max = MAX(figures->max, sums->max);
}

static double error_of_mean(const struct figures *figures, unsigned __int128 squares)
{
	long double runs = figures->counted, total = figures->value;

	/* A total with a sum of squares of 0 means that the method saw no single runs. */
	if (figures->counted < 2 || (!squares && figures->value))
		return NAN;
	return interval_of_mean(CONFIDENCE_95,
				(double)((squares - total * total / runs) / (runs - 1)),
				(double)runs);
}

void figures_of(struct figures *figures, const struct bin *const *bins, size_t count, size_t metric)
{
	double weights = 0, scaled = 0, overhead = 0, overhead_error = 0;
	unsigned __int128 squares = 0;

	*figures = (struct figures){};
	for (size_t i = 0; i < count; i++) {
		const struct sums *sums = &bins[i]->sums[metric];
		double weight = (double)bins[i]->paired;

		figures->runs += bins[i]->runs;
		figures->paired += bins[i]->paired;
		figures->enabled += sums->enabled;
		if (!sums->runs)
			continue;
		figures->counted += sums->runs;
		figures->value += sums->total;
		figures->running += sums->running;
		squares += sums->squares;
		add_buckets(figures, sums);
		weights += weight;
		scaled += (double)sums->total * (weight / (double)sums->runs);
		overhead += sums->overhead.mean * weight;
		overhead_error += sums->overhead.error * weight;
	}
	if (!figures->counted) {
		figures->value_scaled = figures->runs ? NAN : 0;
		figures->measured = figures->overhead = figures->own = figures->error = NAN;
		return;
	}
	/* Runs on a CPU that never counted are taken to be like the rest. */
	figures->value_scaled = scaled * ((double)figures->paired / weights);
	figures->measured = scaled / weights;
	figures->overhead = overhead / weights;
	figures->own = figures->measured - figures->overhead;
	figures->own = figures->own < 0 ? 0 : figures->own;
	figures->error = hypot(error_of_mean(figures, squares), overhead_error / weights);
}

double sample_count_error(double samples)
{
	return 1.96 * sqrt(samples + 1) + 2;
}

void figures_of_samples(struct figures *figures, const struct sums *sums, uint64_t count)
{
	double total = (double)sums->sampled_total, runs = count ? (double)count : NAN;
	double samples = (double)sums->samples;
	double error = sums->samples ? total * sample_count_error(samples) / samples : NAN;

	*figures = (struct figures){
		.runs = count,
		.paired = count,
		.counted = count,
		.value = sums->sampled_total,
		.value_scaled = total,
		.value_error = error,
		.samples = sums->samples,
		.measured = total / runs,
		.overhead = count ? 0 : NAN,
		.own = total / runs,
		.error = error / runs,
	};
}

double figures_percentile(const struct figures *figures, double share)
{
	uint64_t all = 0, seen = 0;

	for (size_t i = 0; figures->buckets && i < BUCKET_COUNT; i++)
		all += figures->buckets[i];
	for (size_t i = 0; all && i < BUCKET_COUNT; i++) {
		seen += figures->buckets[i];
		/* The small term makes up for shares such as 0.9 being inexact in binary. */
		if ((double)seen >= share * (double)all * (1 - 1e-12))
			return fmin((double)(bucket_lowest(i) + bucket_lowest(i + 1) - 1) / 2,
				    (double)figures->max);
	}
	return NAN;
}
