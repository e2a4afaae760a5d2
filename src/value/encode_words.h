/*
 * Encodes a key or value from the command line (DATA in the help) into bytes (a patch). DATA is a
 * list of bytes, a single word, or a list of .FIELD=VALUE assignments.
 */
#pragma once

#include "value/patch.h"

/* Encodes the DATA at the start of WORDS. Returns the number of words used, or a negative errno. */
int encode_words(struct patch *patch, char *const *words, size_t count, struct error *err);

/*
 * Returns how many leading WORDS can be DATA, without knowing the layout. Of those, encode_words()
 * leaves at most one unused: an "a" or "e" (short for "any" or "exist") after hexadecimal bytes.
 */
size_t data_extent(char *const *words, size_t count);

/* Follows the LENGTH characters of a PATH such as ".limits.burst[1]" from FIELD. */
int field_follow(struct field *field, const char *path, size_t length, struct error *err);
