/* The measuring core, against fake methods: the choice, the schedule and the arithmetic. */
#include "tests/unit/unit.h"

#include "base/clock.h"
#include "profile/choice.h"
#include "profile/cold.h"
#include "profile/report_builder.h"
#include "profile/schedule.h"

/* What every fake method has counted so far, and which of them work. */
static struct fake {
	struct sums time;
	bool refuses[N_METHODS];
	int opened[N_METHODS];
} fake;

static const struct method_ops fakes[N_METHODS];

static int fake_open(struct method *method, struct error *err)
{
	size_t index = method->ops - fakes;

	fake.opened[index]++;
	return fake.refuses[index] ? fail(err, -EPERM, "%s is refused", method->ops->name) : 0;
}

static int fake_add(struct method *method, struct target *target, struct error *err)
{
	return 0;
}

static int fake_read(struct method *method, struct target *target, struct tally *tally,
		     struct error *err)
{
	struct bin *bin = tally_add_bin(tally, NO_CPU);

	bin->runs = bin->paired = fake.time.runs;
	bin->sums[0] = fake.time;
	return 0;
}

#define FAKE(its_name, its_flags) \
	{ .name = (its_name),     \
	  .flags = (its_flags),   \
	  .open = fake_open,      \
	  .add = fake_add,        \
	  .read = fake_read }

static const struct method_ops fakes[N_METHODS] = {
	[METHOD_PROBE] = FAKE("exact", METHOD_SEES_EACH_RUN | METHOD_READS_COUNTERS),
	[METHOD_STATS] = FAKE("light", METHOD_USES_STATISTICS),
	[METHOD_SAMPLE] = FAKE("rough", METHOD_ESTIMATES),
};

struct rig {
	struct profile_opts opts;
	struct method_set set;
	struct target targets[2];
	struct error err;
};

static void rig_init(struct rig *rig, struct profile_opts opts)
{
	static const struct metrics only_time = { .at = { { .name = "time", .is_time = true } },
						  .len = 1,
						  .n_asked = 1 };
	static const struct method_ops *const ops[] = { &fakes[0], &fakes[1], &fakes[2] };

	fake = (struct fake){};
	*rig = (struct rig){ .opts = opts };
	rig->opts.metrics = &only_time;
	method_set_init(&rig->set, ops, &rig->opts, ARRAY_SIZE(rig->targets));
}

static void rig_done(struct rig *rig)
{
	method_set_done(&rig->set);
	for (size_t i = 0; i < ARRAY_SIZE(rig->targets); i++) {
		free(rig->targets[i].why);
		free(rig->targets[i].refusal);
		tally_done(&rig->targets[i].reported);
	}
}

static void the_lightest_method_that_answers_is_chosen(void **state)
{
	static const struct {
		struct profile_opts opts;
		unsigned int blind_spots;
		const char *expected;
	} cases[] = {
		{ .expected = "light" },
		{ .opts.hist = true, .expected = "exact" },
		{ .opts.method = "rough", .expected = "rough" },
		{ .opts.required = METHOD_READS_COUNTERS, .expected = "exact" },
		{ .blind_spots = BLIND_TAIL_CALLED, .expected = "rough" },
		{ .blind_spots = BLIND_CALLBACKS, .expected = "rough" },
		{ .opts.func = "f", .blind_spots = BLIND_TAIL_CALLED, .expected = "exact" },
		{ .opts.follow = true, .blind_spots = BLIND_TAIL_CALLED, .expected = "light" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		cleanup(rig_done) struct rig rig;

		rig_init(&rig, cases[i].opts);
		rig.targets->blind_spots = cases[i].blind_spots;
		assert_int_equal(choose_method(&rig.set, rig.targets, &rig.err), 0);
		assert_string_equal(rig.targets->method->ops->name, cases[i].expected);
	}
}

static void a_refused_method_is_tried_once_and_its_reason_is_kept(void **state)
{
	cleanup(rig_done) struct rig rig;

	rig_init(&rig, (struct profile_opts){ .hist = true });
	fake.refuses[METHOD_PROBE] = true;
	for (size_t i = 0; i < 2; i++) {
		assert_int_equal(choose_method(&rig.set, &rig.targets[i], &rig.err), 0);
		assert_string_equal(rig.targets[i].method->ops->name, "light");
		assert_string_equal(rig.targets[i].refusal, "exact is refused");
	}
	assert_int_equal(fake.opened[METHOD_PROBE], 1);
}

static void a_named_method_has_no_fallback(void **state)
{
	cleanup(rig_done) struct rig rig;

	rig_init(&rig, (struct profile_opts){ .method = "exact", .lenient = true });
	fake.refuses[METHOD_PROBE] = true;
	assert_int_equal(choose_method(&rig.set, rig.targets, &rig.err), -EPERM);
	assert_int_equal(fake.opened[METHOD_STATS], 0);
}

static const struct report_row *end_period(struct rig *rig, struct report *report, uint64_t now)
{
	cleanup(tally_done) struct tally tally = {};
	uint64_t observed;

	report_done(report);
	assert_int_equal(
		method_set_take(&rig->set, rig->targets, now, &tally, &observed, &rig->err), 0);
	report_add(report, &rig->set, rig->targets, &tally, observed);
	return report->progs.at->groups.at->rows.at;
}

static void each_period_has_its_own_runs_less_the_overhead(void **state)
{
	cleanup(report_done) struct report report = {};
	cleanup(rig_done) struct rig rig;
	const struct report_row *row;

	rig_init(&rig, (struct profile_opts){});
	assert_int_equal(choose_method(&rig.set, rig.targets, &rig.err), 0);
	/* A million runs of 160 ns in two seconds, of which 60 ns are overhead. */
	rig.targets->observed_since = SECOND;
	fake.time = (struct sums){ .runs = 1000000, .total = 160000000, .overhead.mean = 60 };
	row = end_period(&rig, &report, 3 * SECOND);
	assert_near(row->figures.own, 100, 1e-9);
	assert_near(row->cpu_percent, 5, 1e-9);
	assert_string_equal(row->source, "light");

	/* A million more of 260 ns, in a window that closes after one second of the period. */
	fake.time = (struct sums){ .runs = 2000000, .total = 420000000, .overhead.mean = 60 };
	target_stop_observing(rig.targets, 4 * SECOND);
	row = end_period(&rig, &report, 9 * SECOND);
	assert_near(row->figures.own, 200, 1e-9);
	assert_near(row->cpu_percent, 20, 1e-9);
	assert_near(report_runs_per_second(report.progs.at, report.progs.at->groups.at), 1e6, 1e-6);
}

static void no_runs_are_no_share_if_runs_can_go_unseen(void **state)
{
	for (unsigned int spots = 0; spots <= BLIND_TAIL_CALLED; spots += BLIND_TAIL_CALLED) {
		cleanup(report_done) struct report report = {};
		cleanup(rig_done) struct rig rig;
		double share;

		rig_init(&rig, (struct profile_opts){ .follow = true });
		*rig.targets = (struct target){ .blind_spots = spots, .observed_since = SECOND };
		assert_int_equal(choose_method(&rig.set, rig.targets, &rig.err), 0);
		share = end_period(&rig, &report, 2 * SECOND)->cpu_percent;
		assert_true(spots ? isnan(share) : share == 0);
	}
}

struct simulation {
	double share; /* of the time in windows, switching included */
	uint64_t windows, longest_gap;
};

/* Follows the schedule for 1,000 seconds. Each switch takes SWITCH_TIME, all of it on a CPU. */
static struct simulation simulate(const struct profile_opts *opts, uint64_t switch_time)
{
	uint64_t now = 1, opened = 0, closed = 1, busy = 0;
	struct simulation result = {};
	struct schedule schedule;

	schedule_init(&schedule, opts, now);
	while (now < 1000 * SECOND) {
		enum schedule_step step = schedule_take_step(&schedule, now, NEVER);

		if (step == STEP_OPEN_WINDOW) {
			opened = now;
			result.windows++;
			result.longest_gap = now - closed > result.longest_gap ? now - closed :
										 result.longest_gap;
		} else if (step == STEP_CLOSE_WINDOW) {
			closed = now + switch_time;
			busy += closed - opened;
		}
		if (step == STEP_OPEN_WINDOW || step == STEP_CLOSE_WINDOW) {
			schedule_switched(&schedule, now, now + switch_time, switch_time);
			now += switch_time;
		}
		now = schedule_next_time(&schedule) > now ? schedule_next_time(&schedule) : now;
	}
	result.share = (double)(busy + (schedule.in_window ? now - opened : 0)) / (double)now;
	return result;
}

static void duty_is_the_share_of_the_time_however_slow_attaching_is(void **state)
{
	for (int follow = 0; follow < 2; follow++) {
		struct profile_opts opts = { .duty = 0.05, .follow = follow };

		assert_near(simulate(&opts, 0).share, 0.05, 0.002);
		assert_near(simulate(&opts, 20 * MILLISECOND).share, 0.05, 0.005);
	}
	assert_int_equal(simulate(&(struct profile_opts){}, MILLISECOND).windows, 1);
}

static void each_interval_gets_a_window(void **state)
{
	struct profile_opts opts = { .duty = 0.05, .interval = 100 * MILLISECOND };

	assert_true(simulate(&opts, 0).longest_gap < opts.interval);
}

static void a_monitor_spends_little_on_switching(void **state)
{
	struct profile_opts opts = { .duty = 0.1, .follow = true, .interval = 15 * SECOND };

	/* 0.25% of 1,000 seconds, at 4 ms a window. */
	assert_in_range(simulate(&opts, 2 * MILLISECOND).windows, 200, 625);
}

/* Returns what a minute cost, as a share of a CPU. An open window costs LOAD of a CPU. */
static double cost_under_budget(struct schedule *schedule, uint64_t *now, double load,
				double *share_open)
{
	const uint64_t step_time = 100000, start = *now;
	uint64_t counted = *now, open = 0;
	double cost = 0;

	while (*now < start + 60 * SECOND) {
		enum schedule_step step = schedule_take_step(schedule, *now, NEVER);
		uint64_t span = schedule->in_window ? *now - counted : 0;

		if (step == STEP_CHECK_BUDGET || step == STEP_OPEN_WINDOW ||
		    step == STEP_CLOSE_WINDOW) {
			budget_charge(&schedule->budget, load * (double)span,
				      step == STEP_CHECK_BUDGET ? span : 0, *now);
			budget_charge(&schedule->budget, (double)step_time, 0, *now);
			cost += load * (double)span + (double)step_time;
			open += span;
			counted = *now;
			if (step == STEP_CHECK_BUDGET)
				schedule_checked(schedule, *now, *now + step_time);
			else
				schedule_switched(schedule, *now, *now + step_time, step_time);
			*now += step_time;
		}
		*now = schedule_next_time(schedule) > *now ? schedule_next_time(schedule) : *now;
	}
	*share_open = (double)open / (double)(*now - start);
	return cost / (double)(*now - start);
}

static void a_budget_holds_as_the_load_changes(void **state)
{
	static const double loads[] = { 0.001, 0.8, 0.05, 8, 0.001 };
	struct schedule schedule;
	uint64_t now = 1;

	schedule_init(&schedule, &(struct profile_opts){ .budget = 0.01 }, now);
	for (size_t i = 0; i < ARRAY_SIZE(loads); i++) {
		double open, cost = cost_under_budget(&schedule, &now, loads[i], &open);

		/* A sudden load is noticed within 30 ms, of the 60 s. */
		assert_true(cost < 0.0105 + loads[i] * 0.03 / 60);
		assert_true(loads[i] < 0.01 ? open > 0.9 : cost > 0.008);
	}
}

static void the_low_end_takes_the_cold_overhead_off_a_rare_run(void **state)
{
	const struct overhead overhead = { .mean = 20, .has_cold = true, .cold = 420 };

	assert_near(cold_overhead(&overhead, 0), 20, 1e-9);
	assert_near(cold_overhead(&overhead, 10000), 60, 1e-6);
	assert_near(cold_overhead(&overhead, 1e6), 420, 1e-6);
	assert_near(cold_overhead(&overhead, 1e12), 1220, 1e-6);
	assert_true(isnan(cold_overhead(&(struct overhead){ .mean = 20 }, 2e6)));
}

RUN_TESTS(TEST(a_budget_holds_as_the_load_changes),
	  TEST(the_low_end_takes_the_cold_overhead_off_a_rare_run),
	  TEST(the_lightest_method_that_answers_is_chosen),
	  TEST(a_refused_method_is_tried_once_and_its_reason_is_kept),
	  TEST(a_named_method_has_no_fallback),
	  TEST(each_period_has_its_own_runs_less_the_overhead),
	  TEST(no_runs_are_no_share_if_runs_can_go_unseen),
	  TEST(duty_is_the_share_of_the_time_however_slow_attaching_is),
	  TEST(each_interval_gets_a_window), TEST(a_monitor_spends_little_on_switching))
