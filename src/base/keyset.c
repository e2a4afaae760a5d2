#include "base/keyset.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"

/* A prefix length, and at most 256 bytes. */
#define LONGEST_PREFIX_KEY 260

#define PREFETCH_DISTANCE 16

/* Keys are numbered in 32 bits. */
#define MOST_SLOTS (UINT64_C(1) << 32)

static const void *mask_to_prefix(const struct keyset *set, const void *key, unsigned char *buffer)
{
	uint32_t bits;

	if (!set->prefixes || set->key_size > LONGEST_PREFIX_KEY)
		return key;
	memcpy(buffer, key, set->key_size);
	memcpy(&bits, key, sizeof(bits));
	for (size_t i = sizeof(bits); i < set->key_size; i++) {
		buffer[i] &= 0xff00 >> MIN(bits, 8);
		bits -= MIN(bits, 8);
	}
	return buffer;
}

bool keyset_has_spare_bits(const struct keyset *set, const void *key)
{
	unsigned char buffer[LONGEST_PREFIX_KEY];

	return set->prefixes && memcmp(mask_to_prefix(set, key, buffer), key, set->key_size) != 0;
}

/* The hash is seeded, because keys may come from packets and could be chosen to collide. */
static uint32_t hash_of(const struct keyset *set, const unsigned char *key)
{
	uint64_t hash = set->seed;

	for (size_t i = 0; i < set->key_size; i += sizeof(uint64_t)) {
		unsigned __int128 product;
		uint64_t word = 0;

		/* A constant size, which the compiler turns into one load. */
		if (set->key_size - i >= sizeof(word))
			memcpy(&word, key + i, sizeof(word));
		else
			memcpy(&word, key + i, set->key_size - i);
		product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15;
		hash = (uint64_t)product ^ (uint64_t)(product >> 64);
	}
	return (hash * 0x9e3779b97f4a7c15) >> 32;
}

/*
 * A slot is 0 if it is free. Otherwise its low bits hold the key's number plus 1, which is below
 * the number of slots. The bits above those come from the key's hash, and spare most comparisons.
 */
static uint32_t number_bits(const struct keyset *set)
{
	return set->n_slots - 1;
}

/* Returns the slot that holds KEY, or else the free slot where it would be inserted. */
static uint32_t *slot_for(const struct keyset *set, const void *key, uint32_t *hash)
{
	unsigned char ours[LONGEST_PREFIX_KEY], theirs[LONGEST_PREFIX_KEY];
	uint32_t low = number_bits(set);

	key = mask_to_prefix(set, key, ours);
	*hash = hash_of(set, key);
	for (size_t i = *hash;; i++) {
		uint32_t *slot = &set->slots[i & low];

		if (!*slot ||
		    (!((*slot ^ *hash) & ~low) &&
		     !memcmp(key, mask_to_prefix(set, keyset_key(set, (*slot & low) - 1), theirs),
			     set->key_size)))
			return slot;
	}
}

/* The slots are rebuilt from the keys, so that the old and the new are never in memory together. */
static void grow(struct keyset *set)
{
	unsigned char buffer[LONGEST_PREFIX_KEY];

	set->seed = set->seed ?: now_ns() * 0x9e3779b97f4a7c15;
	set->n_slots = MAX(2 * set->n_slots, 64);
	free(set->slots);
	set->slots = must(set->n_slots <= MOST_SLOTS ? xcalloc(set->n_slots, sizeof(*set->slots)) :
						       NULL);
	for (size_t i = 0; i < set->count; i++) {
		uint32_t hash = hash_of(set, mask_to_prefix(set, keyset_key(set, i), buffer)),
			 at = hash;

		if (i + PREFETCH_DISTANCE < set->count)
			__builtin_prefetch(
				&set->slots[hash_of(set, keyset_key(set, i + PREFETCH_DISTANCE)) &
					    number_bits(set)],
				1);

		while (set->slots[at & number_bits(set)])
			at++;
		set->slots[at & number_bits(set)] = (hash & ~number_bits(set)) | (i + 1);
	}
}

size_t keyset_find(const struct keyset *set, const void *key)
{
	uint32_t hash;

	return set->count ? (size_t)(*slot_for(set, key, &hash) & number_bits(set)) - 1 :
			    KEY_ABSENT;
}

size_t keyset_add(struct keyset *set, const void *key)
{
	uint32_t *slot, hash;

	if (4 * set->count >= 3 * set->n_slots)
		grow(set);
	slot = slot_for(set, key, &hash);
	if (!*slot) {
		memcpy(vec_add_many(&set->keys, set->key_size), key, set->key_size);
		*slot = (hash & ~number_bits(set)) | ++set->count;
	}
	return (*slot & number_bits(set)) - 1;
}

void keyset_done(struct keyset *set)
{
	vec_done(&set->keys);
	free(take_ptr(set->slots));
	set->count = set->n_slots = 0;
}
