/*
 * Reads JSON a token at a time, for a caller that knows what shape to expect. This is for a map's
 * entries: json-c takes longer to build their trees than the kernel takes to store them, and it
 * rounds integers beyond 64 bits.
 */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define JSON_READER_MAX_DEPTH 64

struct json_reader {
	const char *at, *end;
	struct error *err;
	char *decoded; /* the last string, if it had escapes */
};

struct token {
	enum {
		TOKEN_WORD,   /* typed outside JSON */
		TOKEN_BARE,   /* a JSON number, true, false or null */
		TOKEN_STRING, /* its text is valid until the next string is read */
	} kind;
	const char *text; /* with no NUL after it */
	size_t length;
};

void json_reader_done(struct json_reader *json);

/* Skips white space, and returns the next character without consuming it, or 0 at the end. */
char json_read_peek(struct json_reader *json);

/* Takes a string, number, true, false or null. */
int json_read_scalar(struct json_reader *json, struct token *token);

/*
 * These two iterate over the next array or object. INDEX is the number of values that have been
 * read from it. They return 1 if a value follows, 0 at the end, or a negative errno.
 */
int json_read_element(struct json_reader *json, size_t index);
int json_read_member(struct json_reader *json, size_t index, struct token *name);

int json_read_skip(struct json_reader *json);
int json_read_expect_end(struct json_reader *json);

bool token_is(const struct token *token, const char *text);
