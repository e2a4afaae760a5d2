/*
 * A streaming JSON writer. Building a JSON tree of a large map would cost many times more than
 * reading the map. Also, the indented form must match bpftool's byte for byte, because bpftool uses
 * it as its plain output for maps.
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

	/* Buffered output. It is flushed when it is full and at the end of each document. */
	size_t used;
	char buffer[8192];
};

void json_write_object(struct json_writer *writer);
void json_write_array(struct json_writer *writer);
void json_write_end(struct json_writer *writer);

/*
 * Writes an object key. Returns WRITER, so that calls can be nested:
 * json_write_u64(json_write_key(writer, "id"), id).
 */
struct json_writer *json_write_key(struct json_writer *writer, const char *key);

/* A faster json_write_key(). LENGTH must be the nonzero result of json_write_plain_length(). */
struct json_writer *json_write_plain_key(struct json_writer *writer, const char *key,
					 size_t length);
#define JSON_KEY(writer, literal) json_write_plain_key(writer, literal, sizeof(literal) - 1)

/* Returns the length of KEY if it is short and needs no escaping. Otherwise returns 0. */
size_t json_write_plain_length(const char *key);

/* Invalid UTF-8 becomes U+FFFD, and control characters are escaped. NULL is written as null. */
void json_write_string(struct json_writer *writer, const char *text);
void json_write_string_n(struct json_writer *writer, const char *text, size_t size);
void json_write_u64(struct json_writer *writer, uint64_t value);
void json_write_i64(struct json_writer *writer, int64_t value);
void json_write_bool(struct json_writer *writer, bool value);
void json_write_null(struct json_writer *writer);

/* Writes VALUE if KNOWN is true, and otherwise null. */
void json_write_optional(struct json_writer *writer, bool known, uint64_t value);

/* Writes VALUE with DECIMALS digits after the point. NaN and infinity are written as null. */
void json_write_double(struct json_writer *writer, double value, int decimals);

/* ["0x01","0xff"] */
void json_write_hex_bytes(struct json_writer *writer, const void *data, size_t size);

/* A value that is JSON already. */
void json_write_raw(struct json_writer *writer, const char *json, size_t size);

/* Writes the buffered output to the file. */
void json_write_flush(struct json_writer *writer);

/* Ends a document. Another may follow, as in JSON Lines. */
void json_write_newline(struct json_writer *writer);
