#include "bench/round.h"

#include <sys/param.h>

#include "base/clock.h"

/*
 * Switch to the next program after this many runs. That is far too short a time for the machine's
 * speed to drift.
 */
#define TURN 64

/*
 * Sets *WHO to the program for this step; the order of the two targets alternates. Returns false if
 * the step has no program.
 */
static bool program_for_step(const struct bench *bench, const struct round *round, size_t step,
			     size_t *who)
{
	static const unsigned char orders[2][4] = { { 0, 2, 1, 3 }, { 1, 2, 0, 3 } };

	*who = orders[round->turns % 2][step];
	return *who % 2 < bench->count &&
	       (*who != 3 || empty_index(bench, 1) == 3 || fixed_copies(bench));
}

static int run_as(const struct bench *bench, size_t who, size_t index,
		  struct bpf_test_run_opts *test, struct error *err)
{
	const struct bench_target *target = &bench->results[who % 2].target;
	const struct packet *packet = &bench->packets.all.at[index % bench->packets.all.len];
	int ret = packets_run(&bench->packets, who < 2 ? &target->prog : &target->empty.prog,
			      packet, NULL, test);

	return ret ? fail_bpf(err, ret, "cannot run %s on packet %u", target->prog.name,
			      packet->number) :
		     0;
}

/*
 * Times COUNT runs of one program. It first makes untimed warm-up runs, because the previous
 * program has changed the caches. Their number is randomly one or two, so that a program's periodic
 * slow runs cannot always fall in the warm-up.
 */
static int time_runs(const struct bench *bench, size_t who, size_t first, size_t count,
		     struct round *round, struct error *err)
{
	size_t n_packets = bench->packets.all.len;
	struct bpf_test_run_opts test;
	int ret = 0;

	for (size_t before = 1 + (random() & 1); !ret && before; before--)
		ret = run_as(bench, who, first + 2 * n_packets - before, &test, err);
	for (size_t i = first; !ret && i < first + count; i++) {
		ret = run_as(bench, who, i, &test, err);
		*vec_add(&round->runs[who]) = test.duration;
	}
	return ret;
}

/* Runs only complete passes over the packets, so that every packet has the same weight. */
int round_run(const struct bench *bench, uint64_t length, struct round *round, struct error *err)
{
	size_t n_packets = bench->packets.all.len, pass = n_packets * MAX(TURN / n_packets, 1), who;
	uint64_t start = now_ns();
	int ret = 0;

	round->turns = arc4random_uniform(2);
	do {
		for (size_t first = 0; first < pass; first += TURN, round->turns++)
			for (size_t step = 0; !ret && step < 4; step++)
				if (program_for_step(bench, round, step, &who))
					ret = time_runs(bench, who, first, MIN(TURN, pass - first),
							round, err);
	} while (!ret && now_ns() < start + length);
	round->elapsed += now_ns() - start;
	return ret;
}

void round_done(struct round *round)
{
	for (size_t who = 0; who < ARRAY_SIZE(round->runs); who++)
		vec_done(&round->runs[who]);
}
