/* Small jobs on strings: comparing, appending, making safe to show, and suggesting. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static inline bool streq(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

/* True also if both are NULL. */
static inline bool streq_or_null(const char *a, const char *b)
{
	return a && b ? streq(a, b) : a == b;
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix);

/* WORDS ends with NULL. */
bool is_one_of(const char *word, const char *const *words);

/* Some Windows editors put this at the start of a UTF-8 file. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline const char *text_after_bom(const char *text)
{
	return starts_with(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
}

/* Formats into a new string, which the caller frees. */
char *xasprintf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* A copy of a line without the white space at its ends. The caller frees it. */
char *text_trimmed(const char *text);

/* Appends to the string in BUFFER as much as fits. */
void text_append(char *buffer, size_t size, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
#define TEXT_APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

/* Inserts text before the string in BUFFER. The end is truncated if the result does not fit. */
void text_prepend(char *buffer, size_t size, const char *format, va_list args)
	__attribute__((format(printf, 3, 0)));

/* Appends an item to a list with commas, which ends in "..." once it is full. */
void text_list(char *buffer, size_t size, const char *item);
#define TEXT_LIST(array, item) text_list(array, sizeof(array), item)

/* The length of the valid UTF-8 character that starts TEXT, or 0. SIZE is at least 1. */
size_t utf8_length(const char *text, size_t size);

/* The number of characters in TEXT, which is valid UTF-8. */
size_t utf8_count(const char *text);

/* Like utf8_length(), and 0 for a control character too. */
size_t printable_length(const char *text, size_t size);

/*
 * Writes TEXT, with control characters and invalid UTF-8 escaped as \xNN so that a terminal does
 * not act on them. Characters in KEEP are not escaped.
 */
void text_put_safely(FILE *file, const char *text, const char *keep);

/* The same, into a string that the caller frees. A tab becomes a space. */
char *text_safe(const char *text);

/* Like text_safe(), for the first 1,023 bytes of a formatted text. */
char *text_safe_format(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

/* Collects the names that are closest to a mistyped word, for a "did you mean" hint. */
struct near_names {
	const char *word;
	size_t distance;
	char list[256]; /* the nearest so far, with commas */
};

void near_names_consider(struct near_names *near, const char *name);
