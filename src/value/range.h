/* A range of addresses, such as 192.0.2.1-192.0.2.9, and the prefixes that cover exactly it. */
#pragma once

#include "value/literal.h"

struct range {
	size_t size; /* of an address in bytes: 4 or 16 */
	u128 first, last;
	bool done;
};

/* Returns false unless FIRST and LAST are addresses of one family. LAST may be the lower one. */
bool range_parse(struct range *range, const struct token *first, const struct token *last);

/*
 * Removes the next prefix from the start of the range. The prefix has at most MOST_BITS host bits.
 * Returns false if the range is used up.
 */
bool range_next(struct range *range, unsigned int most_bits, struct address *prefix);
