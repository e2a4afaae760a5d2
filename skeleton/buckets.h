/*
 * The histogram's buckets, shared by the BPF code and user space. Each value below 128 has its own
 * bucket. Above that, each power of two is split into 64 buckets, so that no bucket is wider than
 * 1.6% of its values.
 */
#pragma once

#include <linux/types.h>

#define BUCKET_STEPS 64
#define BUCKET_LARGEST ((1ULL << 40) - 1)
#define BUCKET_COUNT (35 * BUCKET_STEPS)

static inline __attribute__((always_inline)) __u64 bucket_of(__u64 value)
{
	__u64 shift = 0;

	if (value > BUCKET_LARGEST)
		value = BUCKET_LARGEST;
	/* This binary search avoids branches, because they would multiply the verifier's paths. */
	for (__u64 step = 32; step; step /= 2) {
		__u64 reaches = (BUCKET_STEPS - 1 - (value >> step)) >> 63;

		value >>= reaches * step;
		shift += reaches * step;
	}
	return shift * BUCKET_STEPS + value;
}

static inline __u64 bucket_lowest(__u64 bucket)
{
	__u64 shift = bucket < BUCKET_STEPS ? 0 : (bucket / BUCKET_STEPS - 1) % 64;

	return (bucket - shift * BUCKET_STEPS) << shift;
}
