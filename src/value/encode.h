/* DATA, in each of its forms, into a patch. */
#pragma once

#include "value/patch.h"

/* Takes one JSON value, in readable form or as an array of "0x.." bytes. */
int encode_json(struct patch *patch, struct scan *scan);

/* Takes the next JSON value if it is an array of "0x.." bytes, and appends those to BYTES. */
struct bytes {
	unsigned char *at;
	size_t len, cap;
};
bool scan_hex_bytes(struct scan *scan, struct bytes *bytes);

/* Takes DATA from the start of WORDS. Returns how many of them that was, at least one. */
int encode_words(struct patch *patch, char *const *words, size_t count, struct error *err);

/* Follows the LENGTH characters of a PATH such as ".limits.burst[1]" from FIELD. */
int field_follow(struct field *field, const char *path, size_t length, struct error *err);
