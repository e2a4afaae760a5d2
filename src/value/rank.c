#include "value/rank.h"

#include <sys/param.h>

#include "value/readable.h"

static enum rank_kind kind_of(const struct type *type)
{
	if (type->form == FORM_PREFIX)
		return RANK_PREFIX;
	if (type->form == FORM_TEXT)
		return RANK_TEXT;
	if (type->kind == KIND_FLOAT)
		return RANK_FLOAT;
	return type->form != FORM_ADDRESS && type->kind < KIND_ARRAY &&
			       is_integer_size(type->size) ?
		       RANK_INTEGER :
		       RANK_BYTES;
}

int ranker_init(struct ranker *ranker, const struct schema *schema, const struct entry_field *field,
		bool as_bytes, struct error *err)
{
	const struct type *type = field->field.type;
	char names[800] = "";

	*ranker = (struct ranker){ .of = *field,
				   .kind = as_bytes ? RANK_BYTES : kind_of(type),
				   .size = type->size,
				   .n_parts = field->in_key ? 1 : MAX(schema->n_cpus, 1),
				   .stride = schema->stride };
	if (ranker->kind == RANK_INTEGER)
		ranker->size = INTEGER_RANK_SIZE;
	else if (ranker->kind == RANK_FLOAT)
		ranker->size = sizeof(double);
	else if (ranker->kind == RANK_PREFIX)
		ranker->size = type->size - sizeof(uint32_t) + 1;
	if (as_bytes || !readable_has_fields(type))
		return 0;
	type_list_fields(type, names, sizeof(names));
	return hint(err, fail(err, -EINVAL, "a whole struct cannot be compared"),
		    "name one of its fields: %s", names);
}

static void put_integer(u128 value, bool negative, unsigned char *rank)
{
	u128 big_endian = bytes_reversed(value, sizeof(value));

	*rank = !negative;
	memcpy(rank + 1, &big_endian, sizeof(big_endian));
}

void rank_integer(const struct integer *integer, unsigned char *rank)
{
	put_integer(integer->negative ? -integer->magnitude : integer->magnitude,
		    integer->negative && integer->magnitude, rank);
}

/* Adding zero turns -0 into 0. A negative float's other bits grow as it falls. */
static void rank_float(double value, unsigned char *rank)
{
	uint64_t bits = float_bits(value + 0.0, sizeof(value));

	bits = __builtin_bswap64(bits >> 63 ? ~bits : bits | UINT64_C(1) << 63);
	memcpy(rank, &bits, sizeof(bits));
}

static void rank_number(const struct ranker *ranker, const unsigned char *bytes,
			unsigned char *rank)
{
	const struct field *field = &ranker->of.field;
	bool adds = field->type->form == FORM_PLAIN &&
		    (field->type->kind == KIND_INT || field->type->kind == KIND_BYTES);
	double real = 0;
	u128 value = 0;

	for (size_t i = 0; i < ranker->n_parts; i++, bytes += ranker->stride) {
		if (ranker->kind == RANK_FLOAT)
			real += float_load(bytes, field);
		else if (adds || !value)
			value += field_load(bytes, field);
	}
	if (ranker->kind == RANK_FLOAT)
		rank_float(real, rank);
	else
		put_integer(value, field->type->is_signed && (s128)value < 0, rank);
}

void rank_entry(const struct ranker *ranker, const void *key, const void *values,
		unsigned char *rank)
{
	const unsigned char *bytes = ranker->of.in_key ? key : values;
	size_t size = ranker->size;

	if (ranker->kind == RANK_INTEGER || ranker->kind == RANK_FLOAT) {
		rank_number(ranker, bytes, rank);
		return;
	}
	bytes += ranker->of.field.offset / 8;
	for (size_t i = 1; i < ranker->n_parts && bytes_are_zero(bytes, size); i++)
		bytes += ranker->stride;
	if (ranker->kind == RANK_TEXT) {
		strncpy((char *)rank, (const char *)bytes, size);
	} else if (ranker->kind == RANK_PREFIX) {
		memcpy(rank, bytes + sizeof(uint32_t), size - 1);
		rank[size - 1] = *bytes;
	} else {
		memcpy(rank, bytes, size);
	}
}
