/* How often samples fell on a function, or branches went from one spot to another. */
#pragma once

#include "symbols/symbolizer.h"

struct ranked_key {
	uint32_t event;
	struct location from, to; /* a sample has only the first */
};

struct ranked {
	uint64_t count;
	uint64_t predicted, mispredicted; /* a CPU need not tell either */
	struct ranked_key key;
};

struct ranking {
	struct keyset keys;
	VEC(struct ranked) rows;
	uint64_t total;
};

/* Counts one, and gives its row. */
struct ranked *ranking_count(struct ranking *ranking, const struct ranked_key *key);

/* Puts the most frequent first. Nothing is counted after that. */
void ranking_sort(struct ranking *ranking);

void ranking_done(struct ranking *ranking);
