/* Sorting arrays, and searching those whose elements start with a uint64_t, such as an address. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* -1, 0 or 1, as A is below, equal to or above B. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Comparison functions for qsort(). */
static inline int by_first_u64(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return COMPARE(*x, *y);
}

static inline int by_u32(const void *a, const void *b)
{
	const uint32_t *x = a, *y = b;

	return COMPARE(*x, *y);
}

static inline int by_double(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return COMPARE(*x, *y);
}

/* Sorts a VEC. An empty one may hold a NULL pointer, which must not be passed to qsort(). */
#define vec_sort(vec, compare)                                                               \
	((vec)->len ? qsort((vec)->at, (vec)->len, sizeof(typeof(*(vec)->at)[1]), compare) : \
		      (void)0)

/* Keeps one of each run of equal elements. Returns how many are left. */
static inline size_t keep_unique(void *array, size_t count, size_t size,
				 int (*compare)(const void *, const void *))
{
	char *at = array;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if (!kept || compare(at + (kept - 1) * size, at + i * size))
			memmove(at + kept++ * size, at + i * size, size);
	return kept;
}

#define vec_sort_unique(vec, compare) \
	(vec_sort(vec, compare),      \
	 (vec)->len = keep_unique((vec)->at, (vec)->len, sizeof(*(vec)->at), compare))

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

/* Loops over the elements of a sorted VEC that start with VALUE, which is above 0. */
#define vec_each_with(element, vec, value)                                             \
	for (typeof(&*(vec)->at) element =                                             \
		     (vec)->at ? (vec)->at + vec_count_up_to(vec, (value) - 1) : NULL; \
	     (element) && (element) < (vec)->at + (vec)->len &&                        \
	     *(const uint64_t *)(element) == (value);                                  \
	     (element)++)
