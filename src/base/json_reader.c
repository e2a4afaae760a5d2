#include "base/json_reader.h"

#include <json-c/json.h>
#include <sys/param.h>

#include "base/alloc.h"

void json_reader_done(struct json_reader *json)
{
	free(take_ptr(json->decoded));
}

static bool is_space(char c)
{
	return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

char json_read_peek(struct json_reader *json)
{
	while (json->at < json->end && is_space(*json->at))
		json->at++;
	return json->at < json->end ? *json->at : '\0';
}

static int fail_expected(struct json_reader *json, const char *what)
{
	if (json->at == json->end)
		return fail(json->err, -EINVAL, "the JSON ends where %s should be", what);
	return fail(json->err, -EINVAL, "bad JSON: expected %s at '%.*s'", what,
		    (int)MIN(json->end - json->at, 20), json->at);
}

static bool take(struct json_reader *json, char c)
{
	bool found = json_read_peek(json) == c;

	json->at += found;
	return found;
}

/* Decodes a string's escapes. The input must have a quote directly before and after TOKEN. */
static int decode_escapes(struct json_reader *json, struct token *token)
{
	struct json_tokener *tokener = must(json_tokener_new());
	struct json_object *string;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	string = json_tokener_parse_ex(tokener, token->text - 1, (int)token->length + 2);
	json_tokener_free(tokener);
	if (!string)
		return fail(json->err, -EINVAL, "bad JSON: a string has an unknown escape");
	token->length = json_object_get_string_len(string);
	free(json->decoded);
	token->text = json->decoded = xmemdup(json_object_get_string(string), token->length);
	json_object_put(string);
	return 0;
}

static int take_string(struct json_reader *json, struct token *token)
{
	const char *start = json->at, *at = start;
	bool escapes = false;

	for (; at < json->end && *at != '"'; at++) {
		if (*at == '\\' && at + 1 < json->end) {
			escapes = true;
			at++;
		}
	}
	json->at = at;
	if (at == json->end)
		return fail_expected(json, "a closing quote");
	json->at++;
	*token = (struct token){ .kind = TOKEN_STRING, .text = start, .length = at - start };
	return escapes ? decode_escapes(json, token) : 0;
}

static bool is_bare(char c)
{
	return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '-' ||
	       c == '+' || c == '.';
}

int json_read_scalar(struct json_reader *json, struct token *token)
{
	const char *at;

	if (take(json, '"'))
		return take_string(json, token);
	for (at = json->at; at < json->end && is_bare(*at);)
		at++;
	*token = (struct token){ .kind = TOKEN_BARE, .text = json->at, .length = at - json->at };
	if (!token->length || (*token->text > '9' && !token_is(token, "true") &&
			       !token_is(token, "false") && !token_is(token, "null")))
		return fail_expected(json, "a value");
	json->at = at;
	return 0;
}

static int step(struct json_reader *json, size_t index, char opener, char closer)
{
	if (!index && !take(json, opener))
		return fail_expected(json, opener == '[' ? "an array" : "an object");
	if (take(json, closer))
		return 0;
	if (index && !take(json, ','))
		return fail_expected(json, closer == ']' ? "',' or ']'" : "',' or '}'");
	return 1;
}

int json_read_element(struct json_reader *json, size_t index)
{
	return step(json, index, '[', ']');
}

int json_read_member(struct json_reader *json, size_t index, struct token *name)
{
	int ret = step(json, index, '{', '}');

	if (ret <= 0)
		return ret;
	if (!take(json, '"'))
		return fail_expected(json, "a name in quotes");
	ret = take_string(json, name);
	return ret ?: take(json, ':') ? 1 : fail_expected(json, "':'");
}

static int skip(struct json_reader *json, int depth)
{
	char opener = json_read_peek(json);
	struct token token;

	if (opener != '[' && opener != '{')
		return json_read_scalar(json, &token);
	if (depth == JSON_READER_MAX_DEPTH)
		return fail(json->err, -E2BIG, "the JSON nests deeper than the limit of %d",
			    JSON_READER_MAX_DEPTH);
	for (size_t i = 0;; i++) {
		int ret = opener == '[' ? json_read_element(json, i) :
					  json_read_member(json, i, &token);

		if (ret <= 0 || (ret = skip(json, depth + 1)))
			return ret;
	}
}

int json_read_skip(struct json_reader *json)
{
	return skip(json, 0);
}

int json_read_expect_end(struct json_reader *json)
{
	json_read_peek(json);
	return json->at == json->end ? 0 : fail_expected(json, "the end");
}

bool token_is(const struct token *token, const char *text)
{
	return strlen(text) == token->length && !memcmp(token->text, text, token->length);
}
