/* From one word to a field's bits: numbers, enum names, bools, floats, addresses and text. */
#include <ctype.h>
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "value/literal.h"
#include "value/patch.h"
#include "value/readable.h"

/* For "%.*s" in a message. */
#define QUOTE(token) (int)MIN((token)->length, 80), (token)->text

static bool integer_fits(const struct integer *integer, const struct field *field)
{
	const struct type *type = field->type;
	bool either = type->either_sign || type->kind == KIND_BYTES;
	u128 top = type->kind == KIND_BOOL ? 1 : low_bits(~(u128)0, field_width(field));

	if (integer->negative && integer->magnitude)
		return (type->is_signed || either) && integer->magnitude - 1 <= top / 2;
	return integer->magnitude <= (type->is_signed && !either ? top / 2 : top);
}

static int set_integer(struct patch *patch, const struct field *field, const struct token *token,
		       const struct integer *integer, struct error *err)
{
	const struct type *type = field->type;
	u128 value = integer->negative ? -integer->magnitude : integer->magnitude;

	if (type->kind == KIND_BOOL && !integer_fits(integer, field))
		return fail(err, -ERANGE, "%.*s is neither true nor false", QUOTE(token));
	if (!integer_fits(integer, field))
		return fail(err, -ERANGE, "%.*s does not fit in %u %sbits", QUOTE(token),
			    (unsigned int)field_width(field),
			    type->kind == KIND_BYTES ? "" :
			    type->is_signed	     ? "signed " :
						       "unsigned ");
	if (patch->from_file && token->kind == TOKEN_BARE && integer->magnitude > LARGEST_BARE)
		return hint(err,
			    fail(err, -ERANGE,
				 "the bare number %.*s is beyond 2^53, and may have been rounded",
				 QUOTE(token)),
			    "write such a number as a string, in quotes");
	if (is_big_endian(type) && patch->maybe_raw && integer->magnitude)
		return hint(
			err,
			fail(err, -EINVAL,
			     "%.*s may be in either byte order: the file looks like a plain 'map dump'",
			     QUOTE(token)),
			"use 'map save', or a dump made with -j");
	if (is_big_endian(type))
		value = bytes_reversed(value, type->size);
	return patch_set_bits(patch, field, value, err);
}

/* The exact name, or else the only one that differs in letter case. */
static const struct enumerator *find_enumerator(const struct type *type, const struct token *token)
{
	const struct enumerator *similar = NULL;
	size_t n_similar = 0;

	for (size_t i = 0; i < type->n_enumerators; i++) {
		const struct enumerator *one = &type->enumerators[i];

		if (token_is(token, one->name))
			return one;
		if (strlen(one->name) == token->length &&
		    !strncasecmp(one->name, token->text, token->length)) {
			similar = one;
			n_similar++;
		}
	}
	return n_similar == 1 ? similar : NULL;
}

static int set_enum(struct patch *patch, const struct field *field, const struct token *token,
		    struct error *err)
{
	const struct enumerator *found = find_enumerator(field->type, token);
	char names[900] = "";

	if (found) {
		bool negative = field->type->is_signed && (int64_t)found->value < 0;

		return set_integer(
			patch, field, token,
			&(struct integer){ .negative = negative,
					   .magnitude = negative ? -found->value : found->value },
			err);
	}
	for (size_t i = 0; i < field->type->n_enumerators; i++)
		TEXT_LIST(names, field->type->enumerators[i].name);
	return hint(err, fail(err, -EINVAL, "the enum has no name '%.*s'", QUOTE(token)),
		    "give a number, or one of: %s", names);
}

static int set_bool(struct patch *patch, const struct field *field, const struct token *token,
		    struct error *err)
{
	char text[8];

	if (!as_string(token, text, sizeof(text)) ||
	    (strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0))
		return fail(err, -EINVAL, "'%.*s' is neither true nor false", QUOTE(token));
	return patch_set_bits(patch, field, strcasecmp(text, "true") == 0, err);
}

static int set_float(struct patch *patch, const struct field *field, const struct token *token,
		     struct error *err)
{
	char text[400], *end = NULL;
	double value = 0;

	errno = 0;
	if (as_string(token, text, sizeof(text)) && *text && !isspace((unsigned char)*text))
		value = field->type->size == sizeof(float) ? strtof(text, &end) :
							     strtod(text, &end);
	if (!end || *end)
		return fail(err, -EINVAL, "'%.*s' is not a number", QUOTE(token));
	if (errno == ERANGE && (value == 0 || isinf(value)))
		return fail(err, -ERANGE, "%s does not fit in a float of %u bytes", text,
			    field->type->size);
	return patch_set_bits(patch, field,
			      float_bits(isnan(value) ? NAN : value, field->type->size), err);
}

static int set_address(struct patch *patch, const struct field *field, const struct token *token,
		       const struct address *address, struct error *err)
{
	bool prefix = field->type == patch->layout->type && patch->layout->is_prefix;
	size_t at = field->offset / 8, room = field->type->size - (prefix ? sizeof(uint32_t) : 0);
	uint32_t length = address->prefix_length < 0 ? 8 * room : (size_t)address->prefix_length;

	if (field->bits || address->size != room)
		return fail(err, -ERANGE,
			    "the address %.*s has %zu bytes, and there is room for %zu",
			    QUOTE(token), address->size, field->bits ? field->bits / 8 : room);
	if (!prefix && address->prefix_length >= 0)
		return hint(err,
			    fail(err, -EINVAL,
				 "only an LPM trie's key has room for the prefix length in %.*s",
				 QUOTE(token)),
			    "give the address alone");
	if (length > 8 * room)
		return fail(err, -ERANGE, "the prefix %.*s is longer than its address",
			    QUOTE(token));
	if (!prefix)
		return patch_set_bytes(patch, at, address->bytes, room, err);
	return patch_set_bytes(patch, at, &length, sizeof(length), err) ?:
		       patch_set_bytes(patch, at + sizeof(length), address->bytes, room, err);
}

static int set_text(struct patch *patch, const struct field *field, const struct token *token,
		    struct error *err)
{
	size_t size = field->type->size;
	auto_free char *padded = NULL;

	if (token->length > size)
		return fail(err, -ERANGE,
			    "the text '%.*s' has %zu bytes, and there is room for %zu",
			    QUOTE(token), token->length, size);
	padded = memcpy(xcalloc(1, size), token->text, token->length);
	return patch_set_bytes(patch, field->offset / 8, padded, size, err);
}

static bool holds_text(const struct patch *patch, const struct type *type,
		       const struct token *token)
{
	/* A mistyped address must not be taken for text. */
	bool like_address = memchr(token->text, ':', token->length) ||
			    (token->length && isdigit((unsigned char)*token->text));

	/* In a file, a JSON string can also be an address or a large number, so it is not text. */
	if (type->kind == KIND_BYTES)
		return token->kind == TOKEN_STRING && type->form == FORM_PLAIN && !patch->from_file;
	if (type->kind != KIND_ARRAY || type->element->size != 1 || token->kind == TOKEN_BARE)
		return false;
	if (type->form == FORM_PLAIN)
		return token->kind == TOKEN_STRING || !like_address;
	return type->form == FORM_TEXT || (type->element->is_char && !like_address);
}

static bool holds_integer(const struct patch *patch, const struct field *field,
			  const struct token *token)
{
	const struct type *type = field->type;

	if (type == patch->layout->type && patch->layout->is_prefix && token->kind == TOKEN_WORD)
		return false;
	if (type->kind == KIND_BYTES)
		return is_integer_size(type->size) &&
		       (token->kind != TOKEN_STRING || patch->from_file);
	return type->kind != KIND_FLOAT && type->kind < KIND_ARRAY;
}

static int fail_mismatch(const struct patch *patch, const struct field *field,
			 const struct token *token, struct error *err)
{
	const struct type *type = field->type;
	char names[800] = "";

	if (type->form == FORM_ADDRESS || (type == patch->layout->type && patch->layout->is_prefix))
		return hint(
			err, fail(err, -EINVAL, "'%.*s' is not an address", QUOTE(token)),
			"addresses look like 10.0.0.1, 10.0.0.0/8, 2001:db8::1 or 02:00:00:00:00:01");
	if (type->kind == KIND_BYTES)
		return hint(
			err,
			fail(err, -EINVAL, "without BTF, '%.*s' cannot be made into %u bytes",
			     QUOTE(token), type->size),
			"give each byte, a number or address of that size, or text as '\"text\"'");
	if (type->kind == KIND_ARRAY)
		return hint(err,
			    fail(err, -EINVAL, "'%.*s' is not an array of %u elements",
				 QUOTE(token), type->count),
			    "give a JSON array, such as '[1, 2]'%s",
			    type->element->size == 1 ? ", or text as a JSON string: '\"123\"'" :
						       "");
	if (type->kind != KIND_STRUCT)
		return fail(err, -EINVAL, "'%.*s' is not a whole number", QUOTE(token));
	type_list_fields(type, names, sizeof(names));
	return hint(
		err,
		fail(err, -EINVAL, "'%.*s' is not a struct of %u bytes", QUOTE(token), type->size),
		"give each byte, or .FIELD=VALUE for any of: %s", names);
}

int patch_set_token(struct patch *patch, const struct field *field, const struct token *token,
		    struct error *err)
{
	const struct type *type = field->type;
	bool text = holds_text(patch, type, token);
	struct integer integer;
	struct address address;
	int as_integer = parse_integer(token, &integer);

	if (text && token->kind == TOKEN_STRING && type->form != FORM_ADDRESS &&
	    token->length <= type->size)
		return set_text(patch, field, token, err);
	if (as_integer == -EDOM && !text)
		return hint(err,
			    fail(err, -EINVAL, "%.*s has a leading zero, so it might be octal",
				 QUOTE(token)),
			    "leave out the zero, or write hexadecimal with 0x");
	if (type->kind == KIND_FLOAT)
		return set_float(patch, field, token, err);
	if (as_integer == -ERANGE && !text)
		return fail(err, -ERANGE, "%.*s does not fit in 128 bits", QUOTE(token));
	if (as_integer != -EINVAL)
		return !as_integer && holds_integer(patch, field, token) ?
			       set_integer(patch, field, token, &integer, err) :
		       text && token->kind == TOKEN_STRING ?
			       set_text(patch, field, token, err) :
			       fail_mismatch(patch, field, token, err);
	if (parse_address(token, &address) &&
	    (type->form != FORM_TEXT || address.size == type->size))
		return set_address(patch, field, token, &address, err);
	if (text)
		return set_text(patch, field, token, err);
	if (type->kind == KIND_ENUM)
		return set_enum(patch, field, token, err);
	if (type->kind == KIND_BOOL)
		return set_bool(patch, field, token, err);
	return fail_mismatch(patch, field, token, err);
}
