/* The arithmetic of "prog bench". */
#include "tests/unit/unit.h"

#include <stdlib.h>

#include "bench/slowdown.h"

static struct estimate of_rounds(const double *rounds, size_t count)
{
	struct sample samples[200];

	for (size_t i = 0; i < count; i++)
		samples[i] = (struct sample){ .all = rounds[i], .steady = rounds[i] };
	return estimate_of(&(struct samples){ .at = samples, .len = count });
}

/* The sum of twelve uniform numbers is nearly normal. One round in twenty meets a stall. */
static struct estimate noisy(double truth, size_t count, unsigned short *seed)
{
	double rounds[200];

	for (size_t i = 0; i < count; i++) {
		rounds[i] = truth - 6 + (i % 40 == 0 ? 500 : i % 40 == 20 ? -500 : 0);
		for (int term = 0; term < 12; term++)
			rounds[i] += erand48(seed);
	}
	return of_rounds(rounds, count);
}

static void the_interval_holds_the_truth_99_times_in_100(void **state)
{
	unsigned short seed[3] = { 1, 2, 3 };
	int misses = 0;

	for (int trial = 0; trial < 5000; trial++) {
		struct estimate estimate = noisy(100, 80, seed);

		misses += fabs(estimate.mean - 100) > estimate.error;
	}
	assert_in_range(misses, 20, 80);
}

static void slow_rounds_that_keep_coming_are_the_programs_own(void **state)
{
	double rounds[200];

	for (size_t i = 0; i < 200; i++)
		rounds[i] = i % 10 ? 100 : 1100;
	assert_near(of_rounds(rounds, 200).mean, 200, 1e-9);
	/* Two such rounds may be stalls, so they are left out, but the benchmark goes on. */
	assert_near(of_rounds(rounds, 20).mean, 100, 1e-9);
	assert_false(is_precise_enough(
		&(struct estimate){ .mean = 100, .doubt = of_rounds(rounds, 20).doubt }, 100,
		DEFAULT_RESOLUTION));
}

/* Rounds of 1,000 runs of 100 ns, in which every PERIOD-th run of all takes SLOW ns. */
static struct estimate with_slow_runs(size_t period, double slow)
{
	struct sample samples[50];
	double runs[1000];

	for (size_t round = 0; round < 50; round++) {
		for (size_t i = 0; i < 1000; i++)
			runs[i] = (1000 * round + i) % period ? 100 : slow;
		samples[round] = sample_of_runs(runs, 1000);
	}
	return estimate_of(&(struct samples){ .at = samples, .len = 50 });
}

static void only_slow_runs_that_are_rare_and_irregular_are_stalls(void **state)
{
	assert_near(with_slow_runs(100, 50100).mean, 600, 1e-6);
	assert_near(with_slow_runs(1000, 50100).mean, 150, 1e-6);
	assert_near(with_slow_runs(20000, 1000100).mean, 100, 1e-6);
	assert_near(with_slow_runs(20000, 1000100).doubt, 60, 1e-6);
}

static void a_fixed_address_widens_the_interval_by_its_spread(void **state)
{
	struct estimate two = {}, one = {};
	struct sample pairs[19];

	/* Their standard deviation is 3. */
	for (size_t i = 0; i < 19; i++)
		pairs[i] = (struct sample){ .steady = !i ? 0 : i % 2 ? 3 : -3 };
	estimate_add_placement(&two, &(struct samples){ .at = pairs, .len = 19 }, 2);
	estimate_add_placement(&one, &(struct samples){ .at = pairs, .len = 19 }, 1);
	assert_near(two.error, 7.73, 0.01);
	assert_near(one.error, 5.46, 0.01);
}

static void a_verdict_needs_a_change_beyond_the_noise(void **state)
{
	static const struct {
		double ns, error;
		enum verdict verdict;
		bool beyond_5;
	} cases[] = {
		{ 0.5, 1, VERDICT_SAME },	   { 1.5, 0.1, VERDICT_SAME },
		{ 4, 1, VERDICT_SLOWER },	   { 6, 1, VERDICT_SLOWER, true },
		{ 30, 40, VERDICT_INCONCLUSIVE },  { -30, 1, VERDICT_FASTER },
		{ 30, NAN, VERDICT_INCONCLUSIVE },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct change change = change_of(
			&(struct estimate){ .mean = 100, .error = 1 },
			&(struct estimate){ .mean = cases[i].ns, .error = cases[i].error },
			DEFAULT_RESOLUTION);

		assert_int_equal(change.verdict, cases[i].verdict);
		assert_int_equal(change_exceeds(&change, 5), cases[i].beyond_5);
	}
}

static void nothing_is_a_percentage_of_an_empty_program(void **state)
{
	struct change change =
		change_of(&(struct estimate){ .mean = 0.2, .error = 0.5 },
			  &(struct estimate){ .mean = 20, .error = 1 }, DEFAULT_RESOLUTION);

	assert_true(isnan(change.percent));
	assert_true(change_exceeds(&change, 5));
}

static void a_slower_machine_is_no_slower_program(void **state)
{
	struct timing then = { .own = { .mean = 100, .error = 1, .spread = 2 }, .overhead = 50 };

	assert_int_equal(
		change_since(&then, &(struct timing){ { 120, 1, 2 }, 60 }, DEFAULT_RESOLUTION)
			.verdict,
		VERDICT_INCONCLUSIVE);
	assert_int_equal(
		change_since(&then, &(struct timing){ { 120, 1, 2 }, 50 }, DEFAULT_RESOLUTION)
			.verdict,
		VERDICT_SLOWER);
}

static void the_faster_side_keeps_its_own_figure(void **state)
{
	struct estimate first = { .mean = 1000 }, second = { .mean = 0.5 };

	estimates_reconcile(&first, &second, &(struct estimate){ .mean = -1003 });
	assert_true(first.mean == 1003.5 && second.mean == 0.5);
}

static void a_slowdown_is_split_into_hooks_and_programs(void **state)
{
	struct command_round times[10];
	struct slowdowns slowdowns;

	/* The machine drifts from round to round, which pairing takes out. */
	for (size_t i = 0; i < 10; i++) {
		double base = 955 + 10 * (double)i;

		times[i] = (struct command_round){ .cpu_ns = { [WITH_NOTHING] = base,
							       [WITH_FIRST_EMPTY] = base + 200,
							       [WITH_FIRST] = base + 250,
							       [WITH_SECOND_EMPTY] = base + 100,
							       [WITH_SECOND] = base + 500 } };
	}
	slowdowns_of(&slowdowns, &(struct command_rounds){ .at = times, .len = 10 }, 2,
		     DEFAULT_RESOLUTION);
	assert_near(slowdowns.cpu.mean, 1000, 1e-9);
	assert_true(slowdowns.objects[0].hooks.mean == 200 &&
		    slowdowns.objects[0].programs.mean == 50);
	assert_true(slowdowns.objects[1].hooks.mean == 100 &&
		    slowdowns.objects[1].programs.mean == 400);
	assert_near(slowdowns.change.percent, 20, 1e-9);
	assert_int_equal(slowdowns.change.verdict, VERDICT_SLOWER);
}

RUN_TESTS(TEST(a_fixed_address_widens_the_interval_by_its_spread),
	  TEST(only_slow_runs_that_are_rare_and_irregular_are_stalls),
	  TEST(the_faster_side_keeps_its_own_figure),
	  TEST(a_slowdown_is_split_into_hooks_and_programs),
	  TEST(the_interval_holds_the_truth_99_times_in_100),
	  TEST(slow_rounds_that_keep_coming_are_the_programs_own),
	  TEST(a_verdict_needs_a_change_beyond_the_noise),
	  TEST(nothing_is_a_percentage_of_an_empty_program),
	  TEST(a_slower_machine_is_no_slower_program))
