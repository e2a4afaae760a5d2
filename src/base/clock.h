/* Monotonic time, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MICROSECOND UINT64_C(1000)
#define MILLISECOND UINT64_C(1000000)
#define SECOND UINT64_C(1000000000)
#define NEVER UINT64_MAX

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

static inline uint64_t now_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

/*
 * Returns the start of the next period. If that is more than half a period in the past, returns the
 * current time instead, so that missed periods are skipped.
 */
static inline uint64_t next_period(uint64_t start, uint64_t length)
{
	return now_ns() > start + length + length / 2 ? now_ns() : start + length;
}

/* Reading a high-resolution clock takes less than this many nanoseconds. */
#define COARSE_TICK 50

/*
 * Returns the clock's resolution in ns if it is so coarse that two reads can give the same time.
 * Otherwise returns 0.
 */
static inline uint64_t clock_tick(void)
{
	uint64_t smallest = NEVER, last = now_ns();
	int repeats = 0;

	for (int steps = 0; steps < 16;) {
		uint64_t now = now_ns();

		repeats += now == last;
		steps += now != last;
		if (now != last && now - last < smallest)
			smallest = now - last;
		last = now;
	}
	return repeats ? smallest : 0;
}
