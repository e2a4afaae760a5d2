/*
 * Finds the differences between entries that are held in memory and others that stream past.
 *
 * Differences are reported in the old side's order, with the added keys last. That means holding
 * them to the end, so if there are very many, they are reported as they are found instead.
 */
#pragma once

#include "maps/entry_set.h"

struct comparer {
	/* Set by the caller. OLD or NEW is NULL on the side that lacks the key. */
	const struct entry_set *old;
	void (*report)(void *context, const void *key, const void *old, const void *new);
	void *context;

	VEC(unsigned char) seen;  /* a bit for each old entry */
	struct entry_set waiting; /* new entries that differ */
};

void comparer_start(struct comparer *comparer);

/* Takes some of the new side's entries. CONTEXT is the comparer, so this can be a consume(). */
void comparer_add(void *context, const struct entry_set *new);

void comparer_finish(struct comparer *comparer);
void comparer_done(struct comparer *comparer);
