/* Counts samples by function, or branches by their source and target locations. */
#pragma once

#include "symbols/symbolizer.h"

struct ranked_key {
	uint32_t event;
	struct location from, to; /* a sample uses only FROM */
};

struct ranked {
	uint64_t count;
	uint64_t predicted, mispredicted; /* the CPU may report neither */
	struct ranked_key key;
};

struct ranking {
	struct keyset keys;
	VEC(struct ranked) rows;
	uint64_t total;
};

/* Increments the count for KEY, and returns its row. */
struct ranked *ranking_count(struct ranking *ranking, const struct ranked_key *key);

/* Sorts by descending count. Do not call ranking_count() afterwards. */
void ranking_sort(struct ranking *ranking);

void ranking_done(struct ranking *ranking);
