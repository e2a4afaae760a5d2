/*
 * Allocations that never return NULL, and growable arrays. The process exits if an allocation needs
 * more memory than the machine can spare. That is safe because file descriptors hold all our kernel
 * resources, so the kernel releases them.
 */
#pragma once

#include <stddef.h>

#include "base/cleanup.h"
#include "base/text.h"

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xmemdup(const void *data, size_t size) __attribute__((returns_nonnull));

/* An array that grows. All zeroes is an empty one. */
#define VEC(type)                \
	struct {                 \
		type *at;        \
		size_t len, cap; \
	}

/* Appends a zeroed element, and gives its address. Earlier elements may move. */
#define vec_add(vec) vec_add_many(vec, 1)

/* Appends COUNT zeroed elements, and gives the address of the first. */
#define vec_add_many(vec, count)                                             \
	((typeof((vec)->at))vec_extend(&(vec)->at, &(vec)->len, &(vec)->cap, \
				       sizeof(typeof(*(vec)->at)[1]), count))

#define vec_each(element, vec)                        \
	for (typeof(&*(vec)->at) element = (vec)->at; \
	     (element) && (element) < (vec)->at + (vec)->len; (element)++)

void *vec_extend(void *at, size_t *len, size_t *cap, size_t size, size_t count)
	__attribute__((returns_nonnull));

/* Frees any VEC's storage. */
void vec_done(void *vec);

#define auto_vec cleanup(vec_done)
