/* Entries in memory, so that all can be checked before the first is written. */
#pragma once

#include "base/keyset.h"
#include "base/progress.h"
#include "maps/typed_map.h"
#include "value/encode_json.h"
#include "value/reshape.h"

struct entry_set {
	const struct schema *schema;
	/* If this is not NULL, entry_set_add() rejects keys that this map cannot hold. */
	const struct map *destination;
	struct progress *progress;
	struct keyset keys;
	struct bytes values;
	bool warned_of_spare_bits;
	bool keys_are_converted; /* so a key that comes twice means that two have become one */

	/* Optional: what "rename" and "drop" ask for, as entries are converted for this set. */
	const struct field_edits *edits;

	/* Optional. It takes the entries in chunks, and the set is emptied after each. */
	void (*consume)(void *context, const struct entry_set *entries);
	void *context;
};

void entry_set_init(struct entry_set *entries, const struct schema *schema,
		    const struct map *destination, struct progress *progress);
void entry_set_done(struct entry_set *entries);

/*
 * Adds KEY, and points *VALUES at a zeroed buffer for its values. If KEY is already in the set, its
 * earlier values are replaced. For a set of keys only, pass NULL for VALUES.
 */
int entry_set_add(struct entry_set *entries, const void *key, unsigned char **values,
		  struct error *err);

static inline unsigned char *entry_set_values(const struct entry_set *entries, size_t index)
{
	return entries->values.at + index * entries->schema->span;
}

/* Adds all of a map's entries. If the layouts differ, they are converted by field name. */
int entry_set_add_map(struct entry_set *entries, const struct typed_map *source, struct error *err);

/* True if entries can be copied between the two schemas without conversion. */
bool schemas_agree(const struct schema *a, const struct schema *b);
