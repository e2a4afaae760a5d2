/* The arithmetic of "prog bench". */
#include "tests/unit/unit.h"

#include <stdlib.h>

#include "bench/verdict.h"

/* The sum of twelve uniform numbers is nearly normal. One round in twenty meets a stall. */
static struct estimate noisy(double truth, size_t count, unsigned short *seed)
{
	double rounds[200];

	for (size_t i = 0; i < count; i++) {
		rounds[i] = truth - 6 + (i % 40 == 0 ? 500 : i % 40 == 20 ? -500 : 0);
		for (int term = 0; term < 12; term++)
			rounds[i] += erand48(seed);
	}
	return estimate_of(rounds, count);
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
	assert_near(estimate_of(rounds, 200).mean, 200, 1e-9);
	/* Two such rounds may be stalls, so they are left out, but the benchmark goes on. */
	assert_near(estimate_of(rounds, 20).mean, 100, 1e-9);
	assert_false(is_precise_enough(
		&(struct estimate){ .mean = 100, .doubt = estimate_of(rounds, 20).doubt }, 100,
		DEFAULT_RESOLUTION));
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

RUN_TESTS(TEST(the_interval_holds_the_truth_99_times_in_100),
	  TEST(slow_rounds_that_keep_coming_are_the_programs_own),
	  TEST(a_verdict_needs_a_change_beyond_the_noise),
	  TEST(nothing_is_a_percentage_of_an_empty_program),
	  TEST(a_slower_machine_is_no_slower_program))
