/*
 * The grammar that record's --filter and a map's "where" share. A condition is a name, an operator
 * and a value. "||" joins conditions into a group, of which one must hold. "," joins groups, which
 * must all hold.
 */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum filter_operator {
	FILTER_IS,
	FILTER_IS_NOT,
	FILTER_BELOW,
	FILTER_AT_MOST,
	FILTER_ABOVE,
	FILTER_AT_LEAST,
	FILTER_SHARES_BITS,
};

struct filter_reader {
	const char *noun; /* for messages, such as "the filter" */
	const char *text, *at;
	const char *token; /* the start of the last one */
	struct error *err;
};

/* Takes letters, digits, underscores and the characters in ALSO. Returns how many it took. */
size_t filter_take_word(struct filter_reader *reader, const char *also);

/* Returns an enum filter_operator, or a negative errno. */
int filter_take_operator(struct filter_reader *reader);

/*
 * Takes what follows a condition, and sets *OR_NEXT if it is "||". Returns 1 if another condition
 * must follow, 0 at the end, or a negative errno.
 */
int filter_take_joint(struct filter_reader *reader, bool *or_next);

/* Describes wrong usage. The error's detail points at the last token with a caret. */
int fail_in_filter(const struct filter_reader *reader, const char *fault, const char *remedy);
