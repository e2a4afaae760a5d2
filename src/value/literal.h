/* Parsing integers and addresses from text, independently of any field's type. */
#pragma once

#include "base/json_reader.h"
#include "value/bits.h"

struct integer {
	bool negative;
	u128 magnitude;
};

struct address {
	unsigned char bytes[16];
	size_t size;
	long prefix_length; /* negative if there is none */
};

/* Copies a short token, with a NUL, for libc's parsers. */
bool as_string(const struct token *token, char *text, size_t size);

/* Returns -EINVAL for no integer, -ERANGE beyond 128 bits, and -EDOM for a leading zero. */
int parse_integer(const struct token *token, struct integer *integer);

/* IPv4, IPv6 or MAC, with or without a prefix length. */
bool parse_address(const struct token *token, struct address *address);
