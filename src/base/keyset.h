/*
 * A set of keys of one size, which numbers them in the order in which they came. For a million
 * keys it takes 16 MB beside them, where a general hash table's handles alone would take 56.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/alloc.h"

#define KEY_ABSENT SIZE_MAX

struct keyset {
	size_t key_size;
	bool prefixes; /* keys are an LPM trie's, whose bits beyond the prefix do not count */
	size_t count;
	VEC(unsigned char) keys;

	struct keyset_slot *slots;
	size_t n_slots;
	uint64_t seed;
};

size_t keyset_find(const struct keyset *set, const void *key);

/* Returns the key's number, which is the old count if it is new. */
size_t keyset_add(struct keyset *set, const void *key);

static inline void *keyset_key(const struct keyset *set, size_t number)
{
	return set->keys.at + number * set->key_size;
}

void keyset_done(struct keyset *set);

/* True for a prefix that has bits set beyond its length, such as 10.1.2.3/8. */
bool keyset_has_spare_bits(const struct keyset *set, const void *key);
