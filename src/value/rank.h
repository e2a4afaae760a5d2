/*
 * A field's value as bytes that memcmp() puts in the right order, for "where" and "sort". A per-CPU
 * value is first summed as datum_sum() does it.
 */
#pragma once

#include "value/entry_field.h"
#include "value/literal.h"

enum rank_kind {
	RANK_INTEGER, /* a byte for the sign, and 128 bits */
	RANK_FLOAT,
	RANK_TEXT,   /* zeroes after its end */
	RANK_BYTES,  /* as they are, such as an address */
	RANK_PREFIX, /* the address, and a byte for the length */
};

#define INTEGER_RANK_SIZE 17

struct ranker {
	struct entry_field of;
	enum rank_kind kind;
	size_t size;
	size_t n_parts, stride; /* the CPUs, or 1 */
};

/* Fails for a struct. With AS_BYTES, the field is ranked by its bytes whatever its type. */
int ranker_init(struct ranker *ranker, const struct schema *schema, const struct entry_field *field,
		bool as_bytes, struct error *err);

/* RANK has room for ranker->size bytes. */
void rank_entry(const struct ranker *ranker, const void *key, const void *values,
		unsigned char *rank);

void rank_integer(const struct integer *integer, unsigned char *rank);
