#include "base/json_reader.h"

#include <json-c/json.h>
#include <sys/param.h>

#include "base/alloc.h"
#include "base/text.h"

void scan_free(struct scan *scan)
{
	free(take_ptr(scan->decoded));
}

static bool is_space(char c)
{
	return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

char scan_peek(struct scan *scan)
{
	while (scan->at < scan->end && is_space(*scan->at))
		scan->at++;
	return scan->at < scan->end ? *scan->at : '\0';
}

static int fail_expected(struct scan *scan, const char *what)
{
	if (scan->at == scan->end)
		return fail(scan->err, -EINVAL, "the JSON ends where %s should be", what);
	return fail(scan->err, -EINVAL, "bad JSON: expected %s at '%.*s'", what,
		    (int)MIN(scan->end - scan->at, 20), scan->at);
}

static bool take(struct scan *scan, char c)
{
	bool found = scan_peek(scan) == c;

	scan->at += found;
	return found;
}

/* TOKEN lies between its quotes. */
static int decode_escapes(struct scan *scan, struct token *token)
{
	struct json_tokener *tokener = must(json_tokener_new());
	struct json_object *string;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	string = json_tokener_parse_ex(tokener, token->text - 1, (int)token->length + 2);
	json_tokener_free(tokener);
	if (!string)
		return fail(scan->err, -EINVAL, "bad JSON: a string has an unknown escape");
	token->length = json_object_get_string_len(string);
	free(scan->decoded);
	token->text = scan->decoded = xmemdup(json_object_get_string(string), token->length);
	json_object_put(string);
	return 0;
}

static int take_string(struct scan *scan, struct token *token)
{
	const char *start = scan->at, *at = start;
	bool escapes = false;

	for (; at < scan->end && *at != '"'; at++) {
		if (*at == '\\' && at + 1 < scan->end) {
			escapes = true;
			at++;
		}
	}
	scan->at = at;
	if (at == scan->end)
		return fail_expected(scan, "a closing quote");
	scan->at++;
	*token = (struct token){ TOKEN_STRING, start, at - start };
	return escapes ? decode_escapes(scan, token) : 0;
}

static bool is_bare(char c)
{
	return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '-' ||
	       c == '+' || c == '.';
}

int scan_scalar(struct scan *scan, struct token *token)
{
	const char *at;

	if (take(scan, '"'))
		return take_string(scan, token);
	for (at = scan->at; at < scan->end && is_bare(*at);)
		at++;
	*token = (struct token){ TOKEN_BARE, scan->at, at - scan->at };
	if (!token->length || (*token->text > '9' && !token_is(token, "true") &&
			       !token_is(token, "false") && !token_is(token, "null")))
		return fail_expected(scan, "a value");
	scan->at = at;
	return 0;
}

static int step(struct scan *scan, size_t index, char opener, char closer)
{
	if (!index && !take(scan, opener))
		return fail_expected(scan, opener == '[' ? "an array" : "an object");
	if (take(scan, closer))
		return 0;
	if (index && !take(scan, ','))
		return fail_expected(scan, closer == ']' ? "',' or ']'" : "',' or '}'");
	return 1;
}

int scan_element(struct scan *scan, size_t index)
{
	return step(scan, index, '[', ']');
}

int scan_member(struct scan *scan, size_t index, struct token *name)
{
	int ret = step(scan, index, '{', '}');

	if (ret <= 0)
		return ret;
	if (!take(scan, '"'))
		return fail_expected(scan, "a name in quotes");
	ret = take_string(scan, name);
	return ret ?: take(scan, ':') ? 1 : fail_expected(scan, "':'");
}

static int skip(struct scan *scan, int depth)
{
	char opener = scan_peek(scan);
	struct token token;

	if (opener != '[' && opener != '{')
		return scan_scalar(scan, &token);
	if (depth == SCAN_MAX_DEPTH)
		return fail(scan->err, -E2BIG, "the JSON nests deeper than the limit of %d",
			    SCAN_MAX_DEPTH);
	for (size_t i = 0;; i++) {
		int ret = opener == '[' ? scan_element(scan, i) : scan_member(scan, i, &token);

		if (ret <= 0 || (ret = skip(scan, depth + 1)))
			return ret;
	}
}

int scan_skip(struct scan *scan)
{
	return skip(scan, 0);
}

int scan_expect_end(struct scan *scan)
{
	scan_peek(scan);
	return scan->at == scan->end ? 0 : fail_expected(scan, "the end");
}

bool token_is(const struct token *token, const char *text)
{
	return strlen(text) == token->length && !memcmp(token->text, text, token->length);
}
