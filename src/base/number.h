/* Strict number parsing. Each function returns 0, -EINVAL if TEXT is not a number, or -ERANGE. */
#pragma once

#include <stdint.h>

/* BASE is as for strtoull(). Signs and white space are rejected. */
int parse_u64(const char *text, int base, uint64_t max, uint64_t *value);

/* Digits with an optional fraction, followed by SUFFIX or by nothing. */
int parse_decimal(const char *text, const char *suffix, double *value);

/* 5, 0.5, 500ms, 2m: more than zero, and in seconds unless a unit follows. */
int parse_duration(const char *text, uint64_t *ns);

/* The same, and also 2us and 500ns. */
int parse_short_duration(const char *text, uint64_t *ns);
