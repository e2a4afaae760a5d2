/*
 * A hash set of fixed-size keys, which numbers them in insertion order. For a million keys it needs
 * 8 MB in addition to the keys, where the handles of a general hash table would need 56 MB.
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

	uint32_t *slots;
	size_t n_slots;
	uint64_t seed;
};

size_t keyset_find(const struct keyset *set, const void *key);

/* Adds KEY if it is absent, and returns its number. A new key's number is the previous count. */
size_t keyset_add(struct keyset *set, const void *key);

static inline void *keyset_key(const struct keyset *set, size_t number)
{
	return set->keys.at + number * set->key_size;
}

void keyset_done(struct keyset *set);

/* True for a prefix that has bits set beyond its length, such as 10.1.2.3/8. */
bool keyset_has_spare_bits(const struct keyset *set, const void *key);
