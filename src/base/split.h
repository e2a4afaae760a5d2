/* Splitting a line into words, with a shell's quotes and none of its expansions. */
#pragma once

#include "base/alloc.h"
#include "base/error.h"

/* Strings that the list owns. A NULL follows the last, so that it can serve as an argv. */
struct strings {
	char **at;
	size_t len, cap;
};

/* Takes TEXT over. */
void strings_add(struct strings *strings, char *text);
void strings_done(struct strings *strings);

/*
 * Appends LINE's words. Single and double quotes keep spaces, and inside a word of them the other
 * kind is text. A backslash makes text of a space, a quote or a #. A # that starts a word ends the
 * line.
 */
int split_words(const char *line, struct strings *words, struct error *err);

bool has_comment(const char *line);
