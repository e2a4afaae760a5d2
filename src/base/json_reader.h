/*
 * Reads JSON a token at a time, for a caller that knows what shape to expect. This is for a map's
 * entries: json-c takes longer to build their trees than the kernel takes to store them, and it
 * rounds integers beyond 64 bits.
 */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define SCAN_MAX_DEPTH 64

struct scan {
	const char *at, *end;
	struct error *err;
	char *decoded; /* the last string, if it had escapes */
};

struct token {
	enum {
		TOKEN_WORD,   /* typed outside JSON */
		TOKEN_BARE,   /* a JSON number, true, false or null */
		TOKEN_STRING, /* valid until the next one */
	} kind;
	const char *text; /* with no NUL after it */
	size_t length;
};

void scan_free(struct scan *scan);

/* The next character that is no space, or 0 at the end. */
char scan_peek(struct scan *scan);

/* Takes a string, number, true, false or null. */
int scan_scalar(struct scan *scan, struct token *token);

/*
 * Steps through the array or object that is next, with INDEX counting from 0. They return 1 before
 * each value, and 0 after the end.
 */
int scan_element(struct scan *scan, size_t index);
int scan_member(struct scan *scan, size_t index, struct token *name);

int scan_skip(struct scan *scan);
int scan_expect_end(struct scan *scan);

bool token_is(const struct token *token, const char *text);
