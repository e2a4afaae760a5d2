/* Sorting and searching arrays whose elements start with a uint64_t, such as an address. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* These two are for qsort(). */
static inline int by_first_u64(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

static inline int by_double(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* How many elements of a sorted array start with VALUE or less. */
static inline size_t count_up_to(const void *array, size_t count, size_t size, uint64_t value)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (*(const uint64_t *)((const char *)array + middle * size) <= value)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

#define vec_count_up_to(vec, value) count_up_to((vec)->at, (vec)->len, sizeof(*(vec)->at), value)
