/* DATA as it is typed, into a patch: bytes, one word, or assignments to fields. */
#pragma once

#include "value/patch.h"

/* Takes DATA from the start of WORDS. Returns how many of them that was, at least one. */
int encode_words(struct patch *patch, char *const *words, size_t count, struct error *err);

/*
 * How many of the WORDS can be DATA, whatever the layout. Given those, encode_words() leaves at
 * most one over: an "a" or "e" after hexadecimal bytes.
 */
size_t data_extent(char *const *words, size_t count);

/* Follows the LENGTH characters of a PATH such as ".limits.burst[1]" from FIELD. */
int field_follow(struct field *field, const char *path, size_t length, struct error *err);
