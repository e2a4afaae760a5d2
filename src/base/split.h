/* Splitting a line into words, with a shell's quotes and none of its expansions. */
#pragma once

#include "base/alloc.h"
#include "base/error.h"

/* Strings that the list owns. A NULL follows the last, so that it can serve as an argv. */
struct strings {
	char **at;
	size_t len, cap;
};

/* Appends TEXT, and takes ownership of it. */
void strings_add(struct strings *strings, char *text);
void strings_done(struct strings *strings);

/*
 * Appends the words of LINE to WORDS. Single and double quotes preserve spaces, and each kind of
 * quote is literal inside the other. A backslash escapes a space, a quote or a #. A # at the start
 * of a word begins a comment.
 */
int split_words(const char *line, struct strings *words, struct error *err);

/* True if split_words() would find a comment in LINE. */
bool has_comment(const char *line);
