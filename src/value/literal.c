#include "value/literal.h"

#include <arpa/inet.h>
#include <ctype.h>

#include "base/number.h"

bool as_string(const struct token *token, char *text, size_t size)
{
	if (token->length >= size || memchr(token->text, '\0', token->length))
		return false;
	*(char *)mempcpy(text, token->text, token->length) = '\0';
	return true;
}

static unsigned int digit_value(char c)
{
	return c >= '0' && c <= '9'	  ? c - '0' :
	       isxdigit((unsigned char)c) ? (c | 0x20) - 'a' + 10 :
					    16;
}

int parse_integer(const struct token *token, struct integer *integer)
{
	const char *at = token->text, *end = at + token->length;
	unsigned int base = 10;
	bool too_large = false, leading_zero;

	*integer = (struct integer){ .negative = at < end && *at == '-' };
	at += at < end && (*at == '-' || *at == '+');
	if (end - at > 2 && at[0] == '0' && (at[1] | 0x20) == 'x') {
		base = 16;
		at += 2;
	}
	if (at == end)
		return -EINVAL;
	leading_zero = base == 10 && *at == '0' && end - at > 1;
	for (; at < end; at++) {
		unsigned int digit = digit_value(*at);

		if (digit >= base)
			return -EINVAL;
		if (integer->magnitude >> 120)
			too_large |= integer->magnitude > (~(u128)0 - digit) / base;
		integer->magnitude = integer->magnitude * base + digit;
	}
	return leading_zero ? -EDOM : too_large ? -ERANGE : 0;
}

static bool parse_mac(const char *text, unsigned char *bytes)
{
	for (size_t i = 0; i < 6; i++) {
		unsigned int digits = 0, value = 0;

		for (; digits < 2 && digit_value(*text) < 16; digits++)
			value = 16 * value + digit_value(*text++);
		if (!digits || (i < 5 ? *text != ':' && *text != '-' : *text != '\0'))
			return false;
		bytes[i] = value;
		text++;
	}
	return true;
}

bool parse_address(const struct token *token, struct address *address)
{
	char text[INET6_ADDRSTRLEN + sizeof("/128")], *slash;
	uint64_t length = 0;

	if (!as_string(token, text, sizeof(text)))
		return false;
	slash = strchr(text, '/');
	if (slash) {
		*slash = '\0';
		if (parse_u64(slash + 1, 10, UINT32_MAX, &length))
			return false;
	}
	address->prefix_length = slash ? (long)length : -1;
	address->size = inet_pton(AF_INET, text, address->bytes) == 1  ? 4 :
			inet_pton(AF_INET6, text, address->bytes) == 1 ? 16 :
			parse_mac(text, address->bytes)		       ? 6 :
									 0;
	return address->size;
}
