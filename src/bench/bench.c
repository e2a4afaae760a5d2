#include "bench/bench.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/cpu_set.h"
#include "bench/round.h"

/* Precision is not trusted before this many rounds. */
#define PRECISE_ROUNDS 50

/*
 * The time limit is extended to FEWEST_ROUNDS, or to DECIDING_ROUNDS if loading takes most of the
 * time and the verdict is inconclusive.
 */
#define FEWEST_ROUNDS 10
#define DECIDING_ROUNDS 30

#define TIME_FOR_A_COPY MILLISECOND
#define MAX_FILLER_INSNS 1000
#define MAX_FILLERS 64

/*
 * The kernel would reuse the same few addresses for JIT code, and one target could always get the
 * faster ones. Loading and unloading filler programs of random lengths varies the addresses.
 */
static void randomize_jit_addresses(struct bench *bench)
{
	struct bpf_insn insns[MAX_FILLER_INSNS];
	uint32_t count = 2 + arc4random_uniform(MAX_FILLER_INSNS - 1);
	int *slot = bench->filler_progs.len < MAX_FILLERS ? vec_add(&bench->filler_progs) : NULL;

	for (uint32_t i = 0; i < count; i++)
		insns[i] = (struct bpf_insn){ .code = i + 1 < count ? BPF_ALU64 | BPF_MOV | BPF_K :
								      BPF_JMP | BPF_EXIT };
	if (!slot)
		closep(slot = &bench->filler_progs.at[arc4random_uniform(MAX_FILLERS)]);
	*slot = bpf_prog_load(BPF_PROG_TYPE_SOCKET_FILTER, OWN_PREFIX "stir", "GPL", insns, count,
			      NULL);
}

/*
 * True if a target is an XDP program that was already loaded. It may be attached, and is then in
 * the XDP dispatcher.
 */
static bool has_loaded_xdp(const struct bench *bench)
{
	for (size_t i = 0; i < bench->count; i++) {
		const struct bench_target *target = &bench->results[i].target;

		if (!target->spec->path && target->prog.info.type == BPF_PROG_TYPE_XDP)
			return true;
	}
	return false;
}

static int load_all(struct bench *bench, enum reload what, struct error *err)
{
	size_t first = arc4random_uniform(2);
	int ret = 0;

	for (size_t i = first; !ret && i < first + bench->count; i++) {
		randomize_jit_addresses(bench);
		ret = bench_target_load(&bench->results[i % bench->count].target, bench->setup,
					what, err);
	}
	for (size_t i = 0; !ret && has_loaded_xdp(bench) && i < bench->count; i++)
		bench_target_join_dispatcher(&bench->results[i].target);
	return ret;
}

int bench_open(struct bench *bench, struct error *err)
{
	struct cpus one = {};

	bench->opened_at = now_ns();
	bench->cpu = sched_getcpu();
	cpus_add(&one, bench->cpu);
	if (sched_setaffinity(0, sizeof(one.sets), one.sets))
		return fail_sys(err, -errno, "cannot stay on CPU %d", bench->cpu);
	return load_all(bench, RELOAD_ALL, err);
}

/* Adds a round to the results. Returns true if the estimates are now precise enough. */
static bool add_round(struct bench *bench, struct round *round)
{
	struct estimate *first = &bench->results[0].timing.own, difference;
	struct sample times[ARRAY_SIZE(round->runs)] = {}, own[2] = {};
	bool precise;

	for (size_t who = 0; who < ARRAY_SIZE(times); who++)
		if (round->runs[who].len)
			times[who] = sample_of_runs(round->runs[who].at, round->runs[who].len);
	for (size_t i = 0; i < bench->count; i++) {
		struct bench_result *result = &bench->results[i];
		struct sample overhead = times[empty_index(bench, i)];

		own[i] = *vec_add(&result->own_rounds) = sample_minus(times[i], overhead);
		*vec_add(&result->overhead_rounds) = overhead;
		result->timing =
			(struct timing){ .own = estimate_of(&result->own_rounds),
					 .overhead = estimate_of(&result->overhead_rounds).mean };
		result->timing.own.mean = fmax(result->timing.own.mean, 0);
	}
	if (bench->count == 1)
		return is_precise_enough(first, first->mean, bench->resolution);
	*vec_add(&bench->difference_rounds) = sample_minus(own[1], own[0]);
	difference = estimate_of(&bench->difference_rounds);
	estimates_reconcile(first, &bench->results[1].timing.own, &difference);
	precise = is_precise_enough(&difference, first->mean, bench->resolution);
	if (fixed_copies(bench)) {
		*vec_add(&bench->placement_rounds) = sample_minus(times[3], times[2]);
		estimate_add_placement(&difference, &bench->placement_rounds, fixed_copies(bench));
	}
	bench->change = change_of(first, &difference, bench->resolution);
	return precise;
}

/*
 * Runs until END with the present maps. The code's address matters most, and code is often far
 * quicker to load than maps are to create. So the round averages over as many copies of the code as
 * fit.
 */
static int run_copies(struct bench *bench, struct round *round, uint64_t end, struct error *err)
{
	int ret = round_run(bench, TIME_FOR_A_COPY, round, err);

	while (!ret && now_ns() + TIME_FOR_A_COPY < end) {
		uint64_t began = now_ns();

		if (!fixed_copies(bench) && began + 2 * bench->code_load_ns < end) {
			ret = load_all(bench, RELOAD_CODE, err);
			bench->code_load_ns = now_ns() - began;
		} else {
			/* One slow load must not prevent all later ones. */
			bench->code_load_ns -= bench->code_load_ns / 64;
		}
		ret = ret ?: round_run(bench, TIME_FOR_A_COPY, round, err);
	}
	return ret;
}

/*
 * Two copies of the same program differ, by their addresses and hash seeds. Rounds that shared a
 * copy would share that difference, and the interval would be too narrow. So every round has new
 * code and new maps, however long they take to load. It then runs for as long as that took, up to
 * its share of the limit.
 */
int bench_time(struct bench *bench, uint64_t limit, struct error *err)
{
	uint64_t loading = now_ns() - bench->opened_at, running = 0;
	size_t fewest = FEWEST_ROUNDS;
	bool done = false;
	int ret = 0;

	for (size_t rounds = 1; !ret && !done; rounds++) {
		cleanup(round_done) struct round round = {};
		uint64_t began = now_ns(), load_time, elapsed;

		ret = load_all(bench, RELOAD_ALL, err);
		load_time = now_ns() - began;
		ret = ret   ?:
			      run_copies(bench, &round,
					 now_ns() + MIN(load_time, limit / DECIDING_ROUNDS), err);
		done = !ret && add_round(bench, &round) && rounds >= PRECISE_ROUNDS;
		loading += load_time;
		running += round.elapsed;
		elapsed = now_ns() - bench->opened_at;
		done |= running + round.elapsed > limit;
		if (elapsed + elapsed / rounds <= limit || rounds < fewest)
			continue;
		/* This is decided once. Stopping at the first round that gives a verdict would
		 * favour false ones. */
		if (bench->change.verdict == VERDICT_INCONCLUSIVE && 3 * loading > 2 * elapsed)
			fewest = DECIDING_ROUNDS;
		done |= rounds >= fewest;
	}
	return ret;
}

void bench_close(struct bench *bench)
{
	for (size_t i = 0; i < ARRAY_SIZE(bench->results); i++) {
		struct bench_result *result = &bench->results[i];

		bench_target_close(&result->target);
		vec_done(&result->retvals);
		vec_done(&result->own_rounds);
		vec_done(&result->overhead_rounds);
		free(result->no_instructions);
	}
	vec_each(fd, &bench->filler_progs)
		closep(fd);
	vec_done(&bench->filler_progs);
	vec_done(&bench->difference_rounds);
	vec_done(&bench->placement_rounds);
	packets_done(&bench->packets);
}
