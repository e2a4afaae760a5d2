#include "base/keyset.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"

/* A prefix length, and at most 256 bytes. */
#define LONGEST_PREFIX_KEY 260

struct keyset_slot {
	uint32_t hash;
	uint32_t number; /* the key's number plus 1, or 0 if the slot is free */
};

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

		memcpy(&word, key + i, MIN(sizeof(word), set->key_size - i));
		product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15;
		hash = (uint64_t)product ^ (uint64_t)(product >> 64);
	}
	return (hash * 0x9e3779b97f4a7c15) >> 32;
}

/* Returns the slot that holds KEY, or else the free slot where it would be inserted. */
static struct keyset_slot *slot_for(const struct keyset *set, const void *key, uint32_t *hash)
{
	unsigned char ours[LONGEST_PREFIX_KEY], theirs[LONGEST_PREFIX_KEY];

	key = mask_to_prefix(set, key, ours);
	*hash = hash_of(set, key);
	for (size_t i = *hash;; i++) {
		struct keyset_slot *slot = &set->slots[i & (set->n_slots - 1)];

		if (!slot->number ||
		    (slot->hash == *hash &&
		     !memcmp(key, mask_to_prefix(set, keyset_key(set, slot->number - 1), theirs),
			     set->key_size)))
			return slot;
	}
}

static void grow(struct keyset *set)
{
	auto_free struct keyset_slot *old = set->slots;
	size_t n_old = set->n_slots;

	set->seed = set->seed ?: now_ns() * 0x9e3779b97f4a7c15;
	set->n_slots = MAX(2 * n_old, 64);
	set->slots = xcalloc(set->n_slots, sizeof(*set->slots));
	for (size_t i = 0; i < n_old; i++) {
		size_t at = old[i].hash & (set->n_slots - 1);

		if (!old[i].number)
			continue;
		while (set->slots[at].number)
			at = (at + 1) & (set->n_slots - 1);
		set->slots[at] = old[i];
	}
}

size_t keyset_find(const struct keyset *set, const void *key)
{
	uint32_t hash;

	return set->count ? (size_t)slot_for(set, key, &hash)->number - 1 : KEY_ABSENT;
}

size_t keyset_add(struct keyset *set, const void *key)
{
	struct keyset_slot *slot;
	uint32_t hash;

	if (2 * set->count >= set->n_slots)
		grow(set);
	slot = slot_for(set, key, &hash);
	if (!slot->number) {
		memcpy(vec_add_many(&set->keys, set->key_size), key, set->key_size);
		*slot = (struct keyset_slot){ .hash = hash, .number = ++set->count };
	}
	return slot->number - 1;
}

void keyset_done(struct keyset *set)
{
	vec_done(&set->keys);
	free(take_ptr(set->slots));
	set->count = set->n_slots = 0;
}
