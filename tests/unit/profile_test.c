/* A profile's arithmetic, against figures worked out by hand. */
#include "tests/unit/unit.h"

#include "profile/probe_guard.h"
#include "skeleton/buckets.h"

static void add(struct tally *tally, int cpu, uint64_t runs, struct sums sums)
{
	struct bin *bin = tally_add_bin(tally, cpu);

	bin->runs = bin->paired = runs;
	bin->sums[0] = sums;
}

static struct figures figures(const struct tally *tally)
{
	const struct bin *bins[] = { &tally->bins.at[0], &tally->bins.at[1] };
	struct figures result;

	figures_of(&result, bins, tally->bins.len, 0);
	return result;
}

static void each_cpu_is_scaled_by_itself(void **state)
{
	cleanup(tally_done) struct tally tally = { .n_metrics = 1 };

	/* 100 runs of 10, all counted, and 100 runs of 1,000, of which a tenth were. */
	add(&tally, 0, 100,
	    (struct sums){
		    .runs = 100, .total = 1000, .squares = 10000, .overhead = { .mean = 4 } });
	add(&tally, 1, 100,
	    (struct sums){
		    .runs = 10, .total = 10000, .squares = 10000000, .overhead = { .mean = 6 } });
	assert_int_equal(figures(&tally).value, 11000);
	assert_near(figures(&tally).value_scaled, 101000, 1e-6);
	assert_near(figures(&tally).measured, 505, 1e-9);
	assert_near(figures(&tally).own, 500, 1e-9);
}

static void nothing_counted_is_no_figure(void **state)
{
	cleanup(tally_done) struct tally tally = { .n_metrics = 1 };

	add(&tally, 0, 100, (struct sums){ .enabled = 5000 });
	assert_true(isnan(figures(&tally).own) && isnan(figures(&tally).value_scaled));
}

static void a_cost_is_never_negative(void **state)
{
	cleanup(tally_done) struct tally tally = { .n_metrics = 1 };

	add(&tally, 0, 10, (struct sums){ .runs = 10, .total = 260, .overhead = { .mean = 27 } });
	assert_true(figures(&tally).own == 0);
	assert_true(isnan(figures(&tally).error));
}

static void the_interval_is_students(void **state)
{
	cleanup(tally_done) struct tally tally = { .n_metrics = 1 };

	/* 2, 4, 4, 4, 5, 5, 7 and 9: s is 2.138, and t for 7 degrees of freedom is 2.365. */
	add(&tally, 0, 8, (struct sums){ .runs = 8, .total = 40, .squares = 232 });
	assert_near(figures(&tally).error, 1.787, 0.005);
}

static void a_stall_is_left_out_of_the_overhead_and_a_tick_is_not(void **state)
{
	struct batches batches = {};

	assert_true(isnan(batches_overhead(&batches).mean));
	for (int i = 0; i < 10; i++)
		batches_add(&batches, i % 2 ? 545000 : 541000, 1000);
	batches_add(&batches, 2000000, 1000);
	assert_near(batches_overhead(&batches).mean, 543, 1e-9);
}

static void buckets_hold_their_values_and_are_narrow(void **state)
{
	for (uint64_t value = 0; value <= BUCKET_LARGEST; value += 1 + value / 1000) {
		uint64_t bucket = bucket_of(value);

		assert_in_range(value, bucket_lowest(bucket), bucket_lowest(bucket + 1) - 1);
		assert_true((bucket_lowest(bucket + 1) - 1 - bucket_lowest(bucket)) * 64 <= value);
	}
	assert_int_equal(bucket_of(UINT64_MAX), BUCKET_COUNT - 1);
}

static void a_percentile_is_the_value_at_its_rank(void **state)
{
	static uint64_t buckets[BUCKET_COUNT];
	struct figures runs = { .buckets = buckets, .max = 50 };

	/* One run of each value from 1 to 50. Such small values have a bucket each. */
	for (uint64_t value = 1; value <= 50; value++)
		buckets[bucket_of(value)]++;
	assert_true(figures_percentile(&runs, 0.5) == 25);
	assert_true(figures_percentile(&runs, 0.9) == 45);
	assert_true(figures_percentile(&runs, 0.99) == 50);
	assert_true(isnan(figures_percentile(&(struct figures){}, 0.5)));
}

static void samples_estimate_the_cost_of_a_run(void **state)
{
	/* 400 samples of 1 ms each, over a million runs. The 95% interval of 400 ends at 441.2. */
	struct sums sums = { .samples = 400, .sampled_total = 400000000 };
	struct figures estimate;

	figures_of_samples(&estimate, &sums, 1000000);
	assert_near(estimate.own, 400, 1e-9);
	assert_near(estimate.error, 41.2, 0.1);
	figures_of_samples(&estimate, &sums, 0);
	assert_true(isnan(estimate.own) && estimate.value == 400000000);
}

static void probes_keep_clear_of_the_tail_call_bugs(void **state)
{
	assert_non_null(tail_call_bug("6.1.0-40-amd64", "x86_64", true));
	assert_null(tail_call_bug("6.1.0-40-amd64", "x86_64", false));
	assert_null(tail_call_bug("6.1.0-40-arm64", "aarch64", true));
	assert_null(tail_call_bug("6.12.122+deb12-amd64", "x86_64", true));
	assert_non_null(tail_call_bug("7.0-rc1", "x86_64", false));
	assert_non_null(tail_call_bug("7.2.5", "aarch64", false));
	assert_null(tail_call_bug("7.2.6", "x86_64", true));
}

RUN_TESTS(TEST(each_cpu_is_scaled_by_itself), TEST(nothing_counted_is_no_figure),
	  TEST(a_cost_is_never_negative), TEST(the_interval_is_students),
	  TEST(a_stall_is_left_out_of_the_overhead_and_a_tick_is_not),
	  TEST(buckets_hold_their_values_and_are_narrow),
	  TEST(a_percentile_is_the_value_at_its_rank), TEST(samples_estimate_the_cost_of_a_run),
	  TEST(probes_keep_clear_of_the_tail_call_bugs))
