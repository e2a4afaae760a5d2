#include "value/range.h"

#include <sys/param.h>

static bool parse_end(const struct token *token, size_t *size, u128 *value)
{
	struct address address;

	if (!parse_address(token, &address) || address.prefix_length >= 0 || address.size == 6)
		return false;
	*size = address.size;
	*value = 0;
	for (size_t i = 0; i < address.size; i++)
		*value = *value << 8 | address.bytes[i];
	return true;
}

bool range_parse(struct range *range, const struct token *first, const struct token *last)
{
	size_t last_size;

	range->done = false;
	return parse_end(first, &range->size, &range->first) &&
	       parse_end(last, &last_size, &range->last) && last_size == range->size;
}

bool range_next(struct range *range, unsigned int most_bits, struct address *prefix)
{
	unsigned int bits = 0;
	u128 hosts = 0;

	if (range->done)
		return false;
	/* The block grows for as long as it starts at FIRST and ends within the range. */
	while (bits < MIN(most_bits, 8 * range->size) && !(range->first & (2 * hosts + 1)) &&
	       (range->first | (2 * hosts + 1)) <= range->last) {
		hosts = 2 * hosts + 1;
		bits++;
	}
	*prefix = (struct address){ .size = range->size, .prefix_length = 8 * range->size - bits };
	for (size_t i = 0; i < range->size; i++)
		prefix->bytes[i] = range->first >> 8 * (range->size - 1 - i);
	range->done = (range->first | hosts) == range->last;
	range->first += hosts + 1;
	return true;
}
