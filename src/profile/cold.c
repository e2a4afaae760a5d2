#include "profile/cold.h"

#include <math.h>

#include "base/clock.h"
#include "base/search.h"

/* In a VM on an AMD CPU, a run takes more than twice as long once the sleep exceeds about 4 ms. */
#define SLEEP_TIME (6 * MILLISECOND)
#define EVICTION_TIME MILLISECOND
#define EVICTION_BYTES (4 << 20)
#define ROUNDS 8

/* From this gap between runs on, all of the measured excess is taken to apply. */
#define COLD_GAP MILLISECOND

/*
 * An idle CPU loses its caches to power saving and to other guests. The writes then go to one cache
 * line after another, each in the next page, to fill the caches and the TLB.
 */
static void cool_down(volatile char *memory, size_t *offset)
{
	usleep(SLEEP_TIME / 1000);
	for (uint64_t end = now_ns() + EVICTION_TIME; now_ns() < end;) {
		for (int i = 0; i < 64; i++) {
			*offset = (*offset + 4096 + 64) % EVICTION_BYTES;
			memory[*offset]++;
		}
	}
}

/* The highest value is left out, since that run may have met an interrupt. */
static double second_highest(double *values)
{
	size_t count = 0;

	for (size_t i = 0; i < ROUNDS; i++)
		if (!isnan(values[i]))
			values[count++] = values[i];
	qsort(values, count, sizeof(*values), by_double);
	return count < 3 ? NAN : values[count - 2];
}

int cold_calibrate(struct overhead *overheads, size_t count, const struct empty *empty,
		   cold_reader *read, void *context, struct error *err)
{
	auto_free double *one_run = xcalloc(count, sizeof(double));
	auto_free double *values = xcalloc(count * ROUNDS, sizeof(double));
	auto_free char *memory = xcalloc(1, EVICTION_BYTES);
	size_t offset = 0;
	int ret = read(context, one_run, err);

	explicit_bzero(memory, EVICTION_BYTES);
	for (size_t round = 0; !ret && round < ROUNDS; round++) {
		cool_down(memory, &offset);
		ret = empty_run(empty, 1, err) ?: read(context, one_run, err);
		for (size_t i = 0; i < count; i++)
			values[i * ROUNDS + round] = one_run[i];
	}
	for (size_t i = 0; i < count; i++) {
		overheads[i].cold = second_highest(values + i * ROUNDS);
		overheads[i].has_cold = !isnan(overheads[i].cold);
	}
	return ret;
}

/*
 * Only one gap is measured. The curve for the others lies above what empty programs on XDP and on
 * tracepoints read at 20 to 100,000 runs a second, which the benchmark "cold" checks.
 */
double cold_overhead(const struct overhead *overhead, double gap)
{
	double ratio = fmax(gap, 0) / COLD_GAP;
	double coldness = ratio < 1 ? sqrt(ratio) : fmin(1 + log10(ratio), 3);

	if (!overhead->has_cold)
		return NAN;
	return overhead->mean + coldness * fmax(overhead->cold - overhead->mean, 0);
}
