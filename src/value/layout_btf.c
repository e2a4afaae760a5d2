#include "value/layout_btf.h"

#include <ctype.h>
#include <sys/param.h>

#include "base/json_writer.h"
#include "base/text.h"
#include "kernel/btf.h"

/*
 * Old compilers never mark an enum as signed. An enum with a small negative value is assumed to be
 * signed.
 */
#define SMALL_NEGATIVE (-65536)

struct compiler {
	struct layout *layout;
	const struct btf *btf;
	const struct type **compiled; /* by BTF id */
	int depth;
};

static const struct type *compile(struct compiler *compiler, uint32_t id);

static const char *name_at(struct compiler *compiler, uint32_t offset)
{
	return layout_strdup(compiler->layout, btf__name_by_offset(compiler->btf, offset) ?: "");
}

/* Words end at an underscore, a digit, or a capital after a small letter. */
static bool names_an_address(const char *name)
{
	static const char *const words[] = { "ip", "mac", "src", "dst", NULL };
	char word[8] = "";

	for (const char *at = name;; at++) {
		bool letter = isalpha((unsigned char)*at);

		if (!letter ||
		    (at > name && isupper((unsigned char)*at) && islower((unsigned char)at[-1]))) {
			if (is_one_of(word, words))
				return true;
			*word = '\0';
		}
		if (!*at)
			return strcasestr(name, "addr");
		if (letter)
			TEXT_APPEND(word, "%c", tolower((unsigned char)*at));
	}
}

static const struct type *with_form(struct compiler *compiler, const struct type *type,
				    enum form form)
{
	struct type *copy = layout_copy_type(compiler->layout, type);

	copy->form = form;
	return type_finish(copy) ? copy : type;
}

static void infer_form_from_name(struct compiler *compiler, struct field *field)
{
	const struct type *type = field->type;
	bool be32 = type->form == FORM_BIG_ENDIAN && type->size == 4;
	bool array = type->kind == KIND_ARRAY && ((type->size == 6 && type->count == 6) ||
						  (type->size == 16 && type->count >= 4));

	if (field->bits && type->form == FORM_BIG_ENDIAN)
		field->type = with_form(compiler, type, FORM_PLAIN);
	else if ((be32 || array) && names_an_address(field->name))
		field->type = with_form(compiler, type, FORM_ADDRESS);
}

static struct field compile_member(struct compiler *compiler, const struct btf_type *parent, int i)
{
	const struct btf_member *member = btf_members(parent) + i;
	const struct btf_type *declared = btf_resolved(compiler->btf, member->type);
	struct field field = { .name = name_at(compiler, member->name_off),
			       .offset = btf_member_bit_offset(parent, i),
			       .bits = btf_member_bitfield_size(parent, i),
			       .type = compile(compiler, member->type) };

	/* Without kind_flag, a bitfield's offset and width are stored in its integer type. */
	if (!btf_kflag(parent) && btf_is_int(declared) &&
	    (btf_int_bits(declared) != 8 * declared->size || field.offset % 8)) {
		field.offset += btf_int_offset(declared);
		field.bits = btf_int_bits(declared);
	}
	return field;
}

static struct field compile_variable(struct compiler *compiler, const struct btf_type *section,
				     int i)
{
	const struct btf_var_secinfo *secinfo = btf_var_secinfos(section) + i;
	const struct btf_type *variable = btf__type_by_id(compiler->btf, secinfo->type);

	return (struct field){ .name = name_at(compiler, variable->name_off),
			       .offset = 8 * (uint64_t)secinfo->offset,
			       .bits = 0,
			       .type = compile(compiler, variable->type) };
}

static void compile_members(struct compiler *compiler, const struct btf_type *from,
			    struct type *type)
{
	struct field *members = layout_alloc(compiler->layout, btf_vlen(from), sizeof(*members));
	VEC(struct field) fields = {};

	for (int i = 0; i < btf_vlen(from); i++) {
		struct field *member = &members[i];

		*member = btf_is_datasec(from) ? compile_variable(compiler, from, i) :
						 compile_member(compiler, from, i);
		member->plain_length = json_write_plain_length(member->name);
		infer_form_from_name(compiler, member);
		if (*member->name)
			*vec_add(&fields) = *member;
		for (size_t j = 0; !*member->name && j < member->type->n_fields; j++)
			*vec_add(&fields) = field_in(member, &member->type->fields[j]);
	}
	type->kind = KIND_STRUCT;
	type->members = members;
	type->n_members = btf_vlen(from);
	type->fields = *vec_add(&compiler->layout->owned) = fields.at ?: xcalloc(0, 0);
	type->n_fields = fields.len;
}

static void compile_enum(struct compiler *compiler, const struct btf_type *from, struct type *type)
{
	struct enumerator *all = layout_alloc(compiler->layout, btf_vlen(from), sizeof(*all));

	type->kind = KIND_ENUM;
	type->is_signed = btf_kflag(from);
	for (int i = 0; btf_is_enum(from) && i < btf_vlen(from); i++) {
		int32_t value = btf_enum(from)[i].val;

		type->either_sign |= !btf_kflag(from) && value < 0;
		type->is_signed |= value < 0 && value >= SMALL_NEGATIVE;
	}
	for (int i = 0; i < btf_vlen(from); i++) {
		const struct btf_enum *narrow = btf_enum(from) + i;

		if (btf_is_enum64(from))
			all[i] = (struct enumerator){
				.name = name_at(compiler, btf_enum64(from)[i].name_off),
				.value = btf_enum64_value(btf_enum64(from) + i)
			};
		else
			all[i] = (struct enumerator){
				.name = name_at(compiler, narrow->name_off),
				.value = type->is_signed ? (uint64_t)(int64_t)narrow->val :
							   (uint32_t)narrow->val
			};
	}
	type->enumerators = all;
	type->n_enumerators = btf_vlen(from);
}

static void compile_array(struct compiler *compiler, const struct btf_type *from, struct type *type)
{
	const struct btf_type *element = btf_resolved(compiler->btf, btf_array(from)->type);

	type->kind = KIND_ARRAY;
	type->element = compile(compiler, btf_array(from)->type);
	type->count = btf_array(from)->nelems;
	if (btf_is_int(element) &&
	    streq(btf__name_by_offset(compiler->btf, element->name_off), "char"))
		type->form = FORM_TEXT;
}

static void compile_kind(struct compiler *compiler, const struct btf_type *from, struct type *type)
{
	static const char *const addresses[] = { "in_addr", "in6_addr", "ether_addr", NULL };
	static const char *const big_endian[] = { "__be16", "__be32", "__be64", NULL };
	const char *name = name_at(compiler, from->name_off);

	if (btf_is_typedef(from) || btf_is_mod(from) || btf_is_var(from)) {
		*type = *compile(compiler, from->type);
		type->is_char &= !btf_is_typedef(from);
		if (btf_is_typedef(from) && is_one_of(name, big_endian))
			type->form = FORM_BIG_ENDIAN;
	} else if (btf_is_int(from)) {
		type->kind = btf_int_encoding(from) & BTF_INT_BOOL ? KIND_BOOL : KIND_INT;
		type->is_signed = btf_int_encoding(from) & BTF_INT_SIGNED;
		type->is_char = streq(name, "char");
	} else if (btf_is_any_enum(from)) {
		compile_enum(compiler, from, type);
	} else if (btf_is_float(from) || btf_is_ptr(from)) {
		type->kind = btf_is_ptr(from) ? KIND_POINTER : KIND_FLOAT;
	} else if (btf_is_array(from)) {
		compile_array(compiler, from, type);
	} else if (btf_is_composite(from) || btf_is_datasec(from)) {
		compile_members(compiler, from, type);
		type->section = btf_is_datasec(from) ? name : NULL;
		compiler->layout->has_lock |= streq(name, "bpf_spin_lock");
		if (is_one_of(name, addresses) &&
		    (type->size == 4 || type->size == 6 || type->size == 16))
			type->form = FORM_ADDRESS;
	}
}

static const struct type *compile(struct compiler *compiler, uint32_t id)
{
	uint32_t size;
	struct type *type;

	if (compiler->compiled[id])
		return compiler->compiled[id];
	size = (uint32_t)MAX(btf__resolve_size(compiler->btf, id), 0);
	type = layout_copy_type(compiler->layout,
				&(struct type){ .kind = KIND_BYTES, .size = size });
	if (++compiler->depth <= LAYOUT_MAX_DEPTH)
		compile_kind(compiler, btf__type_by_id(compiler->btf, id), type);
	compiler->depth--;
	if (!type_finish(type)) {
		*type = (struct type){ .kind = KIND_BYTES, .size = size };
		type_finish(type);
	}
	return compiler->compiled[id] = type;
}

void layout_from_btf(struct layout *layout, const struct btf *btf, uint32_t type_id)
{
	auto_free const struct type **compiled = xcalloc(btf__type_cnt(btf), sizeof(struct type *));

	layout_set_type(
		layout,
		compile(&(struct compiler){ .layout = layout, .btf = btf, .compiled = compiled },
			type_id));
}
