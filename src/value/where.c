#include "value/where.h"

#include "value/patch.h"

/* Besides letters and digits. Other text needs quotes. */
#define WORD_CHARACTERS ".:/+-@*~%"

/* Repeats a failure with a caret under the last token. */
static int fail_at_token(const struct filter_reader *reader)
{
	struct error cause = *reader->err;

	return fail_in_filter(reader, cause.message, cause.hint);
}

static int take_word(struct filter_reader *reader, struct json_reader *json, struct token *word)
{
	*word = (struct token){ .kind = TOKEN_WORD,
				.length = filter_take_word(reader, WORD_CHARACTERS) };
	word->text = reader->token;
	if (word->length)
		return 0;
	if (*reader->at != '"')
		return fail_in_filter(reader, "a value is expected",
				      "a number, a name, an address, or text in double quotes");
	json->at = reader->at;
	json->end = reader->at + strlen(reader->at);
	if (json_read_scalar(json, word))
		return fail_at_token(reader);
	reader->at = json->at;
	return 0;
}

static int set_address(struct where_condition *condition, const struct address *address,
		       struct error *err)
{
	bool is_prefix = condition->ranker.kind == RANK_PREFIX;
	size_t size = condition->ranker.size - is_prefix;

	if (address->size != size || condition->ranker.of.field.bits)
		return fail(err, -EINVAL, "the address has %zu bytes, and the field %zu",
			    address->size, size);
	if (address->prefix_length > (long)(8 * size))
		return fail(err, -ERANGE, "the prefix is longer than its address");
	if (address->prefix_length >= 0 && condition->comparison > FILTER_IS_NOT)
		return fail(err, -EINVAL, "a prefix can only follow == or !=");
	memcpy(condition->constant, address->bytes, size);
	if (is_prefix)
		condition->constant[size] = 8 * size;
	condition->prefix_length = address->prefix_length;
	return 0;
}

/* For a word that only the field's type can explain, such as an enum's name. */
static int set_encoded(struct where_condition *condition, const struct layout *layout,
		       const struct token *word, struct error *err)
{
	struct ranker single = condition->ranker;
	cleanup(patch_done) struct patch patch = {};
	int ret;

	patch_init(&patch, layout);
	ret = patch_set_token(&patch, &single.of.field, word, err);
	single.n_parts = 1;
	rank_entry(&single, patch.bytes, patch.bytes, condition->constant);
	return ret;
}

static int set_constant(struct where_condition *condition, const struct schema *schema,
			const struct entry_field *field, struct token *word, struct error *err)
{
	const struct type *type = field->field.type;
	struct address address;
	struct integer integer;
	bool is_address = type->form != FORM_TEXT && parse_address(word, &address);
	int ret = ranker_init(&condition->ranker, schema, field,
			      is_address && type->form != FORM_PREFIX, err);

	if (ret)
		return ret;
	condition->constant = xcalloc(2, condition->ranker.size);
	condition->rank = condition->constant + condition->ranker.size;
	if (condition->comparison == FILTER_SHARES_BITS && condition->ranker.kind != RANK_INTEGER)
		return fail(err, -EINVAL, "& is only for integers");
	if (is_address)
		return set_address(condition, &address, err);
	/* The number need not fit in the field, because a sum over the CPUs may not either. */
	if (condition->ranker.kind == RANK_INTEGER && !parse_integer(word, &integer)) {
		rank_integer(&integer, condition->constant);
		return 0;
	}
	if (type->kind == KIND_ARRAY && type->form == FORM_PLAIN &&
	    (type->element->size > 1 ||
	     (word->kind == TOKEN_WORD && !parse_integer(word, &integer))))
		return hint(err, fail(err, -EINVAL, "an array cannot be compared with this"),
			    "name one of its elements, as in value.tags[0]");
	if (type->form == FORM_TEXT)
		word->kind = TOKEN_STRING;
	return set_encoded(condition, field->in_key ? &schema->key : &schema->value, word, err);
}

/* In a union of IPv4 and IPv6, the first bytes of an IPv6 address are no IPv4 address. */
static int find_ipv6_twin(struct where_condition *condition, const struct schema *schema,
			  const char *name, struct error *err)
{
	const struct field *narrow = &condition->ranker.of.field;
	const char *dot = strrchr(name, '.');
	struct entry_field outer;

	if (condition->ranker.kind != RANK_BYTES || narrow->type->size != 4 || !dot ||
	    entry_field_find(&outer, schema, name, dot - name, err))
		return 0;
	for (size_t i = 0; i < outer.field.type->n_fields; i++) {
		struct entry_field wide = { .in_key = outer.in_key,
					    .field = field_in(&outer.field,
							      &outer.field.type->fields[i]) };

		if (wide.field.offset == narrow->offset && wide.field.type->size == 16)
			return ranker_init(&condition->ipv6, schema, &wide, true, err);
	}
	return 0;
}

static int parse_condition(struct where_condition *condition, struct filter_reader *reader,
			   const struct schema *schema)
{
	cleanup(json_reader_done) struct json_reader json = { .err = reader->err };
	size_t length = filter_take_word(reader, ".[]");
	auto_free char *name = must(strndup(reader->token, length));
	struct entry_field field;
	struct token word;
	int ret;

	if (entry_field_find(&field, schema, name, length, reader->err)) {
		struct error cause = *reader->err;

		return fail_in_filter(reader, length ? cause.message : "a field is expected",
				      cause.hint);
	}
	ret = filter_take_operator(reader);
	if (ret < 0)
		return ret;
	condition->comparison = ret;
	condition->prefix_length = -1;
	ret = take_word(reader, &json, &word);
	if (!ret && set_constant(condition, schema, &field, &word, reader->err))
		return fail_at_token(reader);
	return ret ?: find_ipv6_twin(condition, schema, name, reader->err);
}

int where_parse(struct where *where, const struct schema *schema, const char *text,
		struct error *err)
{
	struct filter_reader reader = { .noun = "'where'", .text = text, .at = text, .err = err };
	int ret;

	do {
		struct where_condition *condition = vec_add(&where->conditions);

		ret = parse_condition(condition, &reader, schema) ?:
			      filter_take_joint(&reader, &condition->or_next);
	} while (ret > 0);
	return ret;
}

/* A trie's key is inside a prefix only if it is at least as long. */
static bool is_inside(const struct where_condition *condition)
{
	size_t bytes = condition->prefix_length / 8, bits = condition->prefix_length % 8;

	if (condition->ranker.kind == RANK_PREFIX &&
	    condition->rank[condition->ranker.size - 1] < condition->prefix_length)
		return false;
	return !memcmp(condition->rank, condition->constant, bytes) &&
	       (!bits || !((condition->rank[bytes] ^ condition->constant[bytes]) >> (8 - bits)));
}

static bool shares_bits(const struct where_condition *condition)
{
	for (size_t i = 1; i < INTEGER_RANK_SIZE; i++)
		if (condition->rank[i] & condition->constant[i])
			return true;
	return false;
}

static bool holds(const struct where_condition *condition, const void *key, const void *values)
{
	unsigned char ipv6[16];
	int order;

	if (condition->ipv6.size) {
		rank_entry(&condition->ipv6, key, values, ipv6);
		if (!bytes_are_zero(ipv6 + 4, sizeof(ipv6) - 4))
			return condition->comparison == FILTER_IS_NOT;
	}
	rank_entry(&condition->ranker, key, values, condition->rank);
	order = condition->prefix_length >= 0 ?
			!is_inside(condition) :
			memcmp(condition->rank, condition->constant, condition->ranker.size);
	switch (condition->comparison) {
	case FILTER_IS:
		return order == 0;
	case FILTER_IS_NOT:
		return order != 0;
	case FILTER_BELOW:
		return order < 0;
	case FILTER_AT_MOST:
		return order <= 0;
	case FILTER_ABOVE:
		return order > 0;
	case FILTER_AT_LEAST:
		return order >= 0;
	default:
		return shares_bits(condition);
	}
}

bool where_holds(const struct where *where, const void *key, const void *values)
{
	bool group_holds = false;

	vec_each(condition, &where->conditions) {
		group_holds = group_holds || holds(condition, key, values);
		if (condition->or_next)
			continue;
		if (!group_holds)
			return false;
		group_holds = false;
	}
	return true;
}

void where_done(struct where *where)
{
	vec_each(condition, &where->conditions)
		free(condition->constant);
	vec_done(&where->conditions);
}
