#include "record/ranking.h"

#include "base/search.h"

struct ranked *ranking_count(struct ranking *ranking, const struct ranked_key *key)
{
	size_t number;

	ranking->keys.key_size = sizeof(*key);
	number = keyset_add(&ranking->keys, key);
	if (number == ranking->rows.len)
		vec_add(&ranking->rows)->key = *key;
	ranking->total++;
	ranking->rows.at[number].count++;
	return &ranking->rows.at[number];
}

static int most_first(const void *a, const void *b)
{
	return -by_first_u64(a, b);
}

void ranking_sort(struct ranking *ranking)
{
	vec_sort(&ranking->rows, most_first);
}

void ranking_done(struct ranking *ranking)
{
	keyset_done(&ranking->keys);
	vec_done(&ranking->rows);
}
