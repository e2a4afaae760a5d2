/*
 * The type of a key or value, compiled once from BTF or from a snapshot's header into what printing
 * and encoding need. Offsets are in bits.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"
#include "value/bits.h"

#define LAYOUT_MAX_DEPTH 64

enum kind {
	KIND_BYTES, /* of no known type */
	KIND_INT,
	KIND_BOOL,
	KIND_ENUM,
	KIND_FLOAT,
	KIND_POINTER,
	KIND_ARRAY,
	KIND_STRUCT, /* or a union, or a section of global variables */
};

/* What the bytes stand for, where the kind does not tell. */
enum form {
	FORM_PLAIN,
	FORM_BIG_ENDIAN,
	FORM_TEXT,
	FORM_ADDRESS, /* IPv4, MAC or IPv6, by the size */
	FORM_PREFIX,  /* an LPM trie's key: a length, then an address */
};

struct field {
	const char *name;
	uint64_t offset;
	uint32_t bits; /* of a bitfield; otherwise 0 */
	const struct type *type;
	size_t plain_length; /* of a member's name, as json_write_plain_length() gives it */
};

struct enumerator {
	const char *name;
	uint64_t value; /* sign-extended if the type is signed */
};

struct type {
	enum kind kind;
	enum form form;
	uint32_t size;
	bool is_signed;
	bool either_sign;    /* nothing tells which, so both ranges are accepted */
	bool is_char;	     /* plain char, with no typedef: bpftool takes only that for text */
	const char *section; /* its name, if the struct stands for one */

	const struct type *element;
	uint32_t count;
	const struct enumerator *enumerators;
	size_t n_enumerators;
	/* As declared, and with the anonymous members' own fields in their place. */
	const struct field *members, *fields;
	size_t n_members, n_fields;

	/* Set by type_finish(). */
	bool ambiguous;	   /* two of its fields have one name */
	bool may_be_lossy; /* some bytes have no readable form, as a bool of 7 has none */
	uint64_t weight;   /* the work of visiting all of it */
};

struct layout {
	const struct type *type;
	uint32_t size;
	bool has_lock;	 /* a struct bpf_spin_lock */
	bool btf_hidden; /* it has a type that we may not read, so only explicit bytes are safe */
	bool is_prefix;	 /* the key of an LPM trie */
	unsigned char *padding; /* a mask of the bits that no field holds; NULL if none */
	VEC(void *) owned;
};

/* Zeroed memory that goes with the layout. */
void *layout_alloc(struct layout *layout, size_t count, size_t size);
const char *layout_strdup(struct layout *layout, const char *text);
struct type *layout_copy_type(struct layout *layout, const struct type *type);

/* Completes a type whose parts are complete. Returns false if they do not fit it. */
bool type_finish(struct type *type);

/* Makes TYPE the layout's own. */
void layout_set_type(struct layout *layout, const struct type *type);

/* A layout of one KIND_BYTES, or one unsigned KIND_INT. */
void layout_set_simple(struct layout *layout, enum kind kind, uint32_t size);

void layout_done(struct layout *layout);

/* Can bytes of one be taken for the other? */
bool types_equal(const struct type *a, const struct type *b);

/* An integer that stands for an address is a __be32. */
static inline bool is_big_endian(const struct type *type)
{
	return type->kind == KIND_INT &&
	       (type->form == FORM_BIG_ENDIAN || type->form == FORM_ADDRESS);
}

/* The field with this name. It is looked for at GUESS first. */
const struct field *type_field(const struct type *type, const char *name, size_t length,
			       size_t guess);

/* The whole of a type, as a field with no name. */
static inline struct field whole(const struct type *type)
{
	return (struct field){ .name = "", .offset = 0, .bits = 0, .type = type };
}

/* A member or an element of OUTER, with its offset from the start of the layout. */
static inline struct field field_in(const struct field *outer, const struct field *member)
{
	return (struct field){ .name = member->name,
			       .offset = outer->offset + member->offset,
			       .bits = member->bits,
			       .type = member->type,
			       .plain_length = member->plain_length };
}

static inline struct field element_of(const struct field *array, size_t index)
{
	const struct type *element = array->type->element;

	return (struct field){ .name = "",
			       .offset = array->offset + 8 * (uint64_t)element->size * index,
			       .bits = 0,
			       .type = element };
}

static inline uint64_t field_width(const struct field *field)
{
	return field->bits ?: 8 * (uint64_t)field->type->size;
}

/* The number that an integer field holds: in host order, and sign-extended if it is signed. */
static inline u128 field_load(const unsigned char *bytes, const struct field *field)
{
	u128 value = bits_load(bytes, field->offset, field_width(field));

	if (field->type->form == FORM_BIG_ENDIAN)
		value = bytes_reversed(value, field->type->size);
	return field->type->is_signed ? (u128)sign_extended(value, field_width(field)) : value;
}

static inline double float_load(const unsigned char *bytes, const struct field *field)
{
	double wide;
	float narrow;

	if (field->type->size == sizeof(wide))
		return *(double *)memcpy(&wide, bytes + field->offset / 8, sizeof(wide));
	return *(float *)memcpy(&narrow, bytes + field->offset / 8, sizeof(narrow));
}
