/*
 * A streaming JSON writer. A tree of a large map would cost many times what reading the map does,
 * and the indented form has to be bpftool's to the byte, since that is its plain output for maps.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define JSON_WRITER_MAX_DEPTH 256

struct json_writer {
	FILE *file;
	bool pretty;
	bool after_value; /* the next one needs a comma */
	bool after_key;
	unsigned int depth;
	char closers[JSON_WRITER_MAX_DEPTH];

	/* What is not in the file yet. It goes there whenever a whole document has been written. */
	size_t used;
	char buffer[8192];
};

void json_write_object(struct json_writer *writer);
void json_write_array(struct json_writer *writer);
void json_write_end(struct json_writer *writer);

/* Returns JW, so that the value can follow in one line: json_write_u64(json_write_key(jw, "id"),
 * id). */
struct json_writer *json_write_key(struct json_writer *writer, const char *key);

/* The same, and quicker, for a key of LENGTH that json_write_plain_length() has passed. */
struct json_writer *json_write_plain_key(struct json_writer *writer, const char *key,
					 size_t length);
#define JSON_KEY(writer, literal) json_write_plain_key(writer, literal, sizeof(literal) - 1)

/* The length of a key that is short and needs no escapes, and otherwise 0. */
size_t json_write_plain_length(const char *key);

/* A byte that is no UTF-8 becomes U+FFFD, and control characters are escaped. NULL is null. */
void json_write_string(struct json_writer *writer, const char *text);
void json_write_string_n(struct json_writer *writer, const char *text, size_t size);
void json_write_u64(struct json_writer *writer, uint64_t value);
void json_write_i64(struct json_writer *writer, int64_t value);
void json_write_bool(struct json_writer *writer, bool value);
void json_write_null(struct json_writer *writer);

/* Null unless KNOWN. */
void json_write_optional(struct json_writer *writer, bool known, uint64_t value);

/* Rounded to DECIMALS places. What is not finite is null. */
void json_write_double(struct json_writer *writer, double value, int decimals);

/* ["0x01","0xff"] */
void json_write_hex_bytes(struct json_writer *writer, const void *data, size_t size);

/* A value that is JSON already. */
void json_write_raw(struct json_writer *writer, const char *json, size_t size);

/* Hands the file what has been written of a document so far. */
void json_write_flush(struct json_writer *writer);

/* Ends a document. Another may follow, as in JSON Lines. */
void json_write_newline(struct json_writer *writer);
