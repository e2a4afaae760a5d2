/* Entries in memory, so that all can be checked before the first is written. */
#pragma once

#include "base/keyset.h"
#include "base/progress.h"
#include "maps/typed_map.h"
#include "value/encode.h"

struct entry_set {
	const struct schema *schema;
	const struct map
		*destination; /* if not NULL, a key that it cannot hold is refused at once */
	struct progress *progress;
	struct keyset keys;
	struct bytes values;
	bool warned_of_spare_bits;
};

void entry_set_init(struct entry_set *entries, const struct schema *schema,
		    const struct map *destination, struct progress *progress);
void entry_set_done(struct entry_set *entries);

/*
 * Sets *VALUES to zeroed room for the values of KEY, which replace those of an earlier such key. In
 * a table of keys alone, VALUES is NULL.
 */
int entry_set_add(struct entry_set *entries, const void *key, unsigned char **values,
		  struct error *err);

static inline unsigned char *entry_set_values(const struct entry_set *entries, size_t index)
{
	return entries->values.at + index * entries->schema->span;
}

/* Adds all of a map's entries, by field name if its layout is not the table's. */
int entry_set_add_map(struct entry_set *entries, const struct typed_map *source, struct error *err);

/* Can entries be taken from one to the other as they are? */
bool schemas_agree(const struct schema *a, const struct schema *b);

/* Can they be converted, if their values fit? */
int schemas_check(const struct schema *from, const struct schema *to, struct error *err);
