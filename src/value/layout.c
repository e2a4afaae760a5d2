#include "value/layout.h"

#include "base/text.h"
#include "value/bits.h"

/* Unions of unions, and arrays of empty structs, can hold far more fields than bytes. */
#define MAX_WEIGHT (UINT64_C(1) << 28)
#define MAX_WEIGHT_OF_A_BYTE 4096

void *layout_alloc(struct layout *layout, size_t count, size_t size)
{
	return *vec_add(&layout->owned) = xcalloc(count, size);
}

const char *layout_strdup(struct layout *layout, const char *text)
{
	return *vec_add(&layout->owned) = must(strdup(text));
}

struct type *layout_copy_type(struct layout *layout, const struct type *type)
{
	return *vec_add(&layout->owned) = xmemdup(type, sizeof(*type));
}

static bool is_integer(const struct type *type)
{
	return type->kind != KIND_BYTES && type->kind != KIND_FLOAT && type->kind < KIND_ARRAY;
}

/* An address is printed from all the bytes of its type, which a bitfield does not have. */
static bool can_be_bitfield(const struct type *type)
{
	return is_integer(type) && type->form != FORM_ADDRESS && type->form != FORM_PREFIX;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct field *)a)->name, ((const struct field *)b)->name);
}

/* Static variables of two linked files can share a name. */
static bool names_are_unique(const struct type *type)
{
	auto_free struct field *sorted = xmemdup(type->fields, type->n_fields * sizeof(*sorted));

	qsort(sorted, type->n_fields, sizeof(*sorted), by_name);
	for (size_t i = 1; i < type->n_fields; i++)
		if (streq(sorted[i - 1].name, sorted[i].name))
			return false;
	return true;
}

static bool fits_in(const struct type *type, const struct field *field)
{
	uint64_t room = 8 * (uint64_t)type->size;

	if (field->bits ? !can_be_bitfield(field->type) || field->bits > 8 * field->type->size :
			  field->offset % 8 != 0)
		return false;
	return field->offset <= room && field_width(field) <= room - field->offset;
}

static bool finish_struct(struct type *type)
{
	for (size_t i = 0; i < type->n_members; i++) {
		if (!fits_in(type, &type->members[i]))
			return false;
		type->weight += *type->members[i].name || type->members[i].type->n_fields ?
					0 :
					type->members[i].type->weight;
	}
	for (const struct field *field = type->fields; field < type->fields + type->n_fields;
	     field++) {
		if (!fits_in(type, field))
			return false;
		type->may_be_lossy |= field->type->may_be_lossy;
		type->weight += field->type->weight;
	}
	type->ambiguous |= !names_are_unique(type);
	type->may_be_lossy |= type->ambiguous;
	return true;
}

static bool form_suits(const struct type *type)
{
	switch (type->form) {
	case FORM_BIG_ENDIAN:
		return type->kind == KIND_INT;
	case FORM_TEXT:
		return type->kind == KIND_ARRAY && type->element->size == 1;
	case FORM_ADDRESS:
		return type->size == 4 || type->size == 6 || type->size == 16;
	case FORM_PREFIX:
		return type->size == 4 + 4 || type->size == 4 + 16;
	default:
		return true;
	}
}

bool type_finish(struct type *type)
{
	bool fits = true;

	type->weight = 1 + (type->kind == KIND_BYTES ? type->size : 0);
	type->may_be_lossy = type->kind == KIND_BOOL || type->kind == KIND_FLOAT;
	if (is_integer(type)) {
		fits = is_integer_size(type->size) && (type->kind == KIND_INT || type->size <= 8);
	} else if (type->kind == KIND_FLOAT) {
		fits = type->size == sizeof(float) || type->size == sizeof(double);
	} else if (type->kind == KIND_ARRAY) {
		fits = (uint64_t)type->count * type->element->size == type->size;
		type->may_be_lossy = type->element->may_be_lossy;
		type->weight += type->count * type->element->weight;
	} else if (type->kind == KIND_STRUCT) {
		fits = finish_struct(type);
	}
	type->may_be_lossy |= type->form == FORM_PREFIX;
	return fits && type->weight <= MAX_WEIGHT &&
	       type->weight <= MAX_WEIGHT_OF_A_BYTE * (UINT64_C(16) + type->size) &&
	       form_suits(type);
}

static void clear_field_bits(unsigned char *padding, const struct field *field)
{
	const struct type *type = field->type;
	bool in_parts = type->form != FORM_ADDRESS && type->form != FORM_PREFIX;

	if (in_parts && type->kind == KIND_STRUCT) {
		for (size_t i = 0; i < type->n_fields; i++) {
			struct field inner = field_in(field, &type->fields[i]);

			clear_field_bits(padding, &inner);
		}
	} else if (in_parts && type->kind == KIND_ARRAY && type->element->kind >= KIND_ARRAY) {
		for (size_t i = 0; i < type->count; i++) {
			struct field inner = element_of(field, i);

			clear_field_bits(padding, &inner);
		}
	} else if (field->bits) {
		bits_store(padding, field->offset, field->bits, 0);
	} else {
		memset(padding + field->offset / 8, 0, type->size);
	}
}

void layout_set_type(struct layout *layout, const struct type *type)
{
	unsigned char *padding = memset(layout_alloc(layout, 1, type->size), 0xff, type->size);
	struct field all = whole(type);

	clear_field_bits(padding, &all);
	layout->type = type;
	layout->size = type->size;
	layout->padding = bytes_are_zero(padding, type->size) ? NULL : padding;
}

void layout_set_simple(struct layout *layout, enum kind kind, uint32_t size)
{
	struct type *type = layout_copy_type(layout, &(struct type){ .kind = kind, .size = size });

	type_finish(type);
	layout_set_type(layout, type);
}

struct layout layout_borrow(const struct layout *model)
{
	struct layout layout = *model;

	memset(&layout.owned, 0, sizeof(layout.owned));
	return layout;
}

void layout_done(struct layout *layout)
{
	vec_each(block, &layout->owned)
		free(*block);
	vec_done(&layout->owned);
}

bool types_equal(const struct type *a, const struct type *b)
{
	if (a->kind != b->kind || a->form != b->form || a->size != b->size ||
	    a->is_signed != b->is_signed || a->n_fields != b->n_fields ||
	    a->n_enumerators != b->n_enumerators)
		return false;
	for (size_t i = 0; i < a->n_enumerators; i++)
		if (a->enumerators[i].value != b->enumerators[i].value ||
		    !streq(a->enumerators[i].name, b->enumerators[i].name))
			return false;
	for (size_t i = 0; i < a->n_fields; i++) {
		const struct field *x = &a->fields[i], *y = &b->fields[i];

		if (x->offset != y->offset || x->bits != y->bits || !streq(x->name, y->name) ||
		    !types_equal(x->type, y->type))
			return false;
	}
	return a->kind != KIND_ARRAY || types_equal(a->element, b->element);
}

void type_list_fields(const struct type *type, char *list, size_t size)
{
	for (size_t i = 0; i < type->n_fields; i++)
		text_list(list, size, type->fields[i].name);
}

const struct field *type_field(const struct type *type, const char *name, size_t length,
			       size_t guess)
{
	for (size_t i = 0; i < type->n_fields; i++) {
		const struct field *field =
			&type->fields[guess < type->n_fields ? guess : (guess = 0)];

		if (strlen(field->name) == length && !memcmp(field->name, name, length))
			return field;
		guess++;
	}
	return NULL;
}
