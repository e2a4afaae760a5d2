/*
 * A streaming JSON writer. A tree of a large map would cost many times what reading the map does,
 * and the indented form has to be bpftool's to the byte, since that is its plain output for maps.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define JW_MAX_DEPTH 256

struct jw {
	FILE *file;
	bool pretty;
	bool after_value; /* the next one needs a comma */
	bool after_key;
	unsigned int depth;
	char closers[JW_MAX_DEPTH];

	/* What is not in the file yet. It goes there whenever a whole document has been written. */
	size_t used;
	char buffer[8192];
};

void jw_object(struct jw *jw);
void jw_array(struct jw *jw);
void jw_end(struct jw *jw);

/* Returns JW, so that the value can follow in one line: jw_u64(jw_key(jw, "id"), id). */
struct jw *jw_key(struct jw *jw, const char *key);

/* The same, and quicker, for a key of LENGTH that jw_plain_length() has passed. */
struct jw *jw_plain_key(struct jw *jw, const char *key, size_t length);
#define JW_KEY(jw, literal) jw_plain_key(jw, literal, sizeof(literal) - 1)

/* The length of a key that is short and needs no escapes, and otherwise 0. */
size_t jw_plain_length(const char *key);

/* A byte that is no UTF-8 becomes U+FFFD, and control characters are escaped. NULL is null. */
void jw_string(struct jw *jw, const char *text);
void jw_string_n(struct jw *jw, const char *text, size_t size);
void jw_u64(struct jw *jw, uint64_t value);
void jw_i64(struct jw *jw, int64_t value);
void jw_bool(struct jw *jw, bool value);
void jw_null(struct jw *jw);

/* Null unless KNOWN. */
void jw_optional(struct jw *jw, bool known, uint64_t value);

/* Rounded to DECIMALS places. What is not finite is null. */
void jw_double(struct jw *jw, double value, int decimals);

/* ["0x01","0xff"] */
void jw_hex_bytes(struct jw *jw, const void *data, size_t size);

/* A value that is JSON already. */
void jw_raw(struct jw *jw, const char *json, size_t size);

/* Hands the file what has been written of a document so far. */
void jw_flush(struct jw *jw);

/* Ends a document. Another may follow, as in JSON Lines. */
void jw_newline(struct jw *jw);
