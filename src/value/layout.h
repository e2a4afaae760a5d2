/*
 * Printing and encoding map keys and values.
 *
 * A layout describes the type of one key or value. It is compiled once, from BTF (layout_btf.h) or
 * from a snapshot's header (layout_json.h). A schema (schema.h) holds a map's key and value
 * layouts. Field offsets are in bits, and type sizes are in bytes.
 *
 * Input is encoded into a patch (patch.h): the bytes, and a mask of the bits that were given.
 * encode_words() in encode_words.h encodes command-line arguments, and encode_json() in
 * encode_json.h encodes JSON. Both call patch_set_token() in encode_scalar.c for each number, name,
 * address or string. The order of calls is schema_from_map(), patch_init(), one of the encoders,
 * and patch_apply().
 *
 * For output, a datum (datum.h) pairs bytes with their layout. formatted.h prints it as bpftool
 * does, and readable.h prints it in a form that can be read back.
 *
 * A layout owns its types and names until layout_done(). Patches and datums only borrow a layout.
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

/* How to interpret the bytes, in addition to their kind. */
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
	bool either_sign;    /* signedness is unknown, so both ranges are accepted */
	bool is_char;	     /* plain char, with no typedef: bpftool takes only that for text */
	bool in_hex;	     /* an integer that is shown in hexadecimal */
	bool form_given;     /* by the user, so it is not guessed */
	const char *section; /* the section's name, if this is a DATASEC */

	const struct type *element;
	uint32_t count;
	const struct enumerator *enumerators;
	size_t n_enumerators;
	/*
	 * MEMBERS are the members as declared. FIELDS is the same list, with each anonymous struct
	 * or union replaced by its own fields.
	 */
	const struct field *members, *fields;
	size_t n_members, n_fields;

	/* Set by type_finish(). */
	bool ambiguous;	   /* two of its fields have one name */
	bool may_be_lossy; /* some values have no readable form, such as a bool that holds 7 */
	uint64_t weight;   /* an estimate of the cost of visiting every field */
};

struct layout {
	const struct type *type;
	uint32_t size;
	bool has_lock;		/* a struct bpf_spin_lock */
	bool btf_hidden;	/* we may not read its BTF, so only explicit bytes are safe */
	bool is_prefix;		/* the key of an LPM trie */
	unsigned char *padding; /* a mask of the bits that no field holds; NULL if none */
	VEC(void *) owned;
};

/* Allocates zeroed memory, which layout_done() frees. */
void *layout_alloc(struct layout *layout, size_t count, size_t size);
const char *layout_strdup(struct layout *layout, const char *text);
struct type *layout_copy_type(struct layout *layout, const struct type *type);

/*
 * Computes the derived fields of TYPE, whose members or element must be finished already. Returns
 * false if the type is inconsistent or too complex.
 */
bool type_finish(struct type *type);

/* Sets the layout's top-level type, and computes its size and padding mask. */
void layout_set_type(struct layout *layout, const struct type *type);

/* A layout of one KIND_BYTES, or one unsigned KIND_INT. */
void layout_set_simple(struct layout *layout, enum kind kind, uint32_t size);

/* A layout that shares the types of MODEL, which must outlive it, and can be changed on its own. */
struct layout layout_borrow(const struct layout *model);

void layout_done(struct layout *layout);

/* True if the same bytes have the same meaning in both types. */
bool types_equal(const struct type *a, const struct type *b);

/* True for an integer in network byte order. An integer with FORM_ADDRESS is a __be32. */
static inline bool is_big_endian(const struct type *type)
{
	return type->kind == KIND_INT &&
	       (type->form == FORM_BIG_ENDIAN || type->form == FORM_ADDRESS);
}

/* Appends the names of TYPE's fields to LIST, as text_list() does. */
void type_list_fields(const struct type *type, char *list, size_t size);

/* Returns the field with this name, or NULL. The search starts at the index GUESS. */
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
