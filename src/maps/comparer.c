#include "maps/comparer.h"

#include <sys/param.h>

/* How many differences may wait: this many, or this share of the old entries. */
#define FEWEST_WAITING 10000
#define WAITING_SHARE 64

static bool values_equal(const struct schema *schema, const void *a, const void *b)
{
	for (uint32_t cpu = 0; cpu < (schema->n_cpus ?: 1); cpu++)
		if (memcmp(schema_value(schema, a, cpu).bytes, schema_value(schema, b, cpu).bytes,
			   schema->value.size) != 0)
			return false;
	return true;
}

static void mark_seen(struct comparer *comparer, size_t index)
{
	comparer->seen.at[index / 8] |= 1 << index % 8;
}

void comparer_start(struct comparer *comparer)
{
	vec_add_many(&comparer->seen, comparer->old->keys.count / 8 + 1);
	entry_set_init(&comparer->waiting, comparer->old->schema, NULL, NULL);
	comparer->waiting.warned_of_spare_bits = true;
}

static void report_if_changed(const struct comparer *comparer, size_t index, const void *new)
{
	const struct entry_set *old = comparer->old;

	if (!new || !values_equal(old->schema, entry_set_values(old, index), new))
		comparer->report(comparer->context, keyset_key(&old->keys, index),
				 entry_set_values(old, index), new);
}

/* With WITH_CHANGES, this reports every entry that waits. Otherwise it reports the added ones. */
static void report_waiting(struct comparer *comparer, bool with_changes)
{
	const struct entry_set *waiting = &comparer->waiting;

	for (size_t i = 0; i < waiting->keys.count; i++) {
		const void *key = keyset_key(&waiting->keys, i);
		size_t index = keyset_find(&comparer->old->keys, key);

		if (index == KEY_ABSENT)
			comparer->report(comparer->context, key, NULL,
					 entry_set_values(waiting, i));
		else if (with_changes)
			report_if_changed(comparer, index, entry_set_values(waiting, i));
	}
	entry_set_done(&comparer->waiting);
}

void comparer_add(void *context, const struct entry_set *new)
{
	struct comparer *comparer = context;
	const struct entry_set *old = comparer->old;
	struct error unused;

	for (size_t i = 0; i < new->keys.count; i++) {
		const void *key = keyset_key(&new->keys, i), *values = entry_set_values(new, i);
		size_t index = keyset_find(&old->keys, key);
		unsigned char *room;

		if (index != KEY_ABSENT)
			mark_seen(comparer, index);
		/* A file can have a key twice, and then the later value counts. */
		if (index != KEY_ABSENT &&
		    values_equal(old->schema, entry_set_values(old, index), values) &&
		    keyset_find(&comparer->waiting.keys, key) == KEY_ABSENT)
			continue;
		if (!entry_set_add(&comparer->waiting, key, &room, &unused))
			memcpy(room, values, old->schema->span);
		if (comparer->waiting.keys.count >
		    MAX(FEWEST_WAITING, old->keys.count / WAITING_SHARE))
			report_waiting(comparer, true);
	}
}

void comparer_finish(struct comparer *comparer)
{
	const struct entry_set *old = comparer->old, *waiting = &comparer->waiting;

	for (size_t i = 0; i < old->keys.count; i++) {
		size_t index = keyset_find(&waiting->keys, keyset_key(&old->keys, i));

		if (index != KEY_ABSENT)
			report_if_changed(comparer, i, entry_set_values(waiting, index));
		else if (!(comparer->seen.at[i / 8] & 1 << i % 8))
			report_if_changed(comparer, i, NULL);
	}
	report_waiting(comparer, false);
}

void comparer_done(struct comparer *comparer)
{
	vec_done(&comparer->seen);
	entry_set_done(&comparer->waiting);
}
