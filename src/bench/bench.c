#include "bench/bench.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "bench/round.h"
#include "perf/cpus.h"

/* Precision is not trusted before this many rounds. */
#define PRECISE_ROUNDS 50

/* If loading is slow, the time limit gives way to this many rounds; or more, for a verdict. */
#define FEWEST_ROUNDS 10
#define DECIDING_ROUNDS 30

#define SHORTEST_ROUND (3 * MILLISECOND)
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

static int load_all(struct bench *bench, struct error *err)
{
	size_t first = arc4random_uniform(2);
	int ret = 0;

	for (size_t i = first; !ret && i < first + bench->count; i++) {
		randomize_jit_addresses(bench);
		ret = bench_target_load(&bench->results[i % bench->count].target, bench->setup,
					err);
	}
	for (size_t i = 0; !ret && has_loaded_xdp(bench) && i < bench->count; i++)
		bench_target_join_dispatcher(&bench->results[i].target);
	return ret;
}

int bench_open(struct bench *bench, struct error *err)
{
	struct cpus one = {};

	bench->cpu = sched_getcpu();
	cpus_add(&one, bench->cpu);
	if (sched_setaffinity(0, sizeof(one.sets), one.sets))
		return fail_sys(err, -errno, "cannot stay on CPU %d", bench->cpu);
	return load_all(bench, err);
}

/* Adds a round to the results. Returns true if the estimates are now precise enough. */
static bool add_round(struct bench *bench, const struct round *round)
{
	struct estimate *first = &bench->results[0].timing.own, difference;
	double own[2] = {};

	for (size_t i = 0; i < bench->count; i++) {
		struct bench_result *result = &bench->results[i];
		double overhead = round->ns[empty_index(bench, i)];

		own[i] = *vec_add(&result->own_rounds) = round->ns[i] - overhead;
		*vec_add(&result->overhead_rounds) = overhead;
		result->timing = (struct timing){
			.own = estimate_of(result->own_rounds.at, result->own_rounds.len),
			.overhead =
				estimate_of(result->overhead_rounds.at, result->overhead_rounds.len)
					.mean
		};
		result->timing.own.mean = fmax(result->timing.own.mean, 0);
	}
	if (bench->count == 1)
		return is_precise_enough(first, first->mean, bench->resolution);
	*vec_add(&bench->difference_rounds) = own[1] - own[0];
	difference = estimate_of(bench->difference_rounds.at, bench->difference_rounds.len);
	estimates_reconcile(first, &bench->results[1].timing.own, &difference);
	bench->change = change_of(first, &difference, bench->resolution);
	return is_precise_enough(&difference, first->mean, bench->resolution);
}

static bool needs_more_rounds(const struct bench *bench, size_t rounds)
{
	return rounds <
	       (bench->change.verdict == VERDICT_INCONCLUSIVE ? DECIDING_ROUNDS : FEWEST_ROUNDS);
}

/*
 * Two copies of the same program differ by a few percent, depending on their addresses and hash
 * seeds. Rounds that shared a copy would share that difference, and the interval would be too
 * narrow. So every round has new copies, however long they take to load.
 */
int bench_time(struct bench *bench, uint64_t limit, struct error *err)
{
	uint64_t start = now_ns(), timing = 0;
	struct round round = {};
	bool done = false;
	int ret = round_run(bench, SHORTEST_ROUND, &round, err); /* to warm up */

	for (size_t rounds = 1; !ret && !done; rounds++) {
		uint64_t began = now_ns(), loaded, ended;

		ret = load_all(bench, err);
		loaded = now_ns();
		/* A copy that was slow to load is worth measuring precisely. */
		ret = ret   ?:
			      round_run(bench,
					MAX(SHORTEST_ROUND,
					    MIN((loaded - began) / 8, limit / DECIDING_ROUNDS)),
					&round, err);
		ended = now_ns();
		timing += ended - loaded;
		done = !ret && add_round(bench, &round) && rounds >= PRECISE_ROUNDS;
		done |= timing + (ended - loaded) > limit;
		done |= ended + (ended - began) > start + limit &&
			!needs_more_rounds(bench, rounds);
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
	packets_done(&bench->packets);
	blob_done(&bench->context);
}
