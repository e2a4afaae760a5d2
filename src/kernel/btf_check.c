#include <sys/param.h>

#include "kernel/btf_object.h"

/* The kernel's own limit is 32. */
#define MAX_DEPTH 200
#define LARGEST_NUMBER 16
#define BEING_VISITED UINT8_MAX

/*
 * Gets the type id and name offset of the INDEXth member, parameter or other reference of TYPE.
 * Returns false if INDEX is past the last one.
 */
static bool get_reference(const struct btf_type *type, size_t index, uint32_t *id, uint32_t *name)
{
	size_t count = btf_vlen(type);

	*id = *name = 0;
	if (btf_is_composite(type) && index < count) {
		*id = btf_members(type)[index].type;
		*name = btf_members(type)[index].name_off;
	} else if (btf_is_func_proto(type) && index < count) {
		*id = btf_params(type)[index].type;
		*name = btf_params(type)[index].name_off;
	} else if (btf_is_any_enum(type) && index < count) {
		*name = btf_is_enum(type) ? btf_enum(type)[index].name_off :
					    btf_enum64(type)[index].name_off;
	} else if (btf_is_datasec(type) && index < count) {
		*id = btf_var_secinfos(type)[index].type;
	} else if (btf_is_array(type) && index < 2) {
		*id = index ? btf_array(type)->index_type : btf_array(type)->type;
	} else if (btf_is_func_proto(type) ?
			   index == count :
			   !index && (btf_is_ptr(type) || btf_is_mod(type) ||
				      btf_is_typedef(type) || btf_is_func(type) ||
				      btf_is_var(type) || btf_is_decl_tag(type))) {
		*id = type->type;
	} else {
		return false;
	}
	return true;
}

/*
 * Returns the nesting depth of a type, or 0 if it is too deep or has a cycle. A cycle is valid only
 * if it goes through both a pointer and a named struct or union. So the caller walks the types
 * twice: one walk stops at pointers, and the other at named structs and unions.
 */
static uint8_t type_depth(const struct btf *btf, uint32_t id, bool ends_at_pointers,
			  uint8_t *depths, int level)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	bool ends = ends_at_pointers ? btf_is_ptr(type) : btf_is_composite(type) && type->name_off;
	uint32_t part, name;
	uint8_t depth = 1;

	if (depths[id] || level > MAX_DEPTH)
		return depths[id] == BEING_VISITED ? 0 : depths[id];
	depths[id] = BEING_VISITED;
	for (size_t i = 0; !ends && get_reference(type, i, &part, &name); i++) {
		uint8_t inner = type_depth(btf, part, ends_at_pointers, depths, level + 1);

		if (!inner || inner == MAX_DEPTH)
			return 0;
		depth = MAX(depth, inner + 1);
	}
	return depths[id] = depth;
}

/*
 * True if TYPE may refer to PART. A DATASEC refers only to variables and functions, a DECL_TAG can
 * refer to those or to a type, and all other kinds refer only to types.
 */
static bool may_refer(const struct btf_type *type, const struct btf_type *part)
{
	if (btf_is_datasec(part) || btf_is_decl_tag(part))
		return false;
	return btf_is_decl_tag(type) ||
	       btf_is_datasec(type) == (btf_is_var(part) || btf_is_func(part));
}

/* A bitfield's type may reach past the end, by its own size at most. */
static bool members_fit(const struct btf *btf, const struct btf_type *type)
{
	for (size_t i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		int64_t size = btf__resolve_size(btf, btf_members(type)[i].type);

		if (size < 0 || btf_member_bit_offset(type, i) / 8 + size >
					(int64_t)type->size + LARGEST_NUMBER)
			return false;
	}
	return true;
}

int btf_check(const struct btf *btf, bool empty_numbers, struct error *err)
{
	uint32_t count = btf__type_cnt(btf), part, name;
	auto_free uint8_t *depths = xcalloc(count, 2);

	for (uint32_t id = 1; id < count; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		bool is_number = btf_is_int(type) || btf_is_any_enum(type) || btf_is_float(type);
		bool valid = btf__name_by_offset(btf, type->name_off) &&
			     (!is_number ||
			      ((type->size || empty_numbers) && type->size <= LARGEST_NUMBER));

		for (size_t i = 0; valid && get_reference(type, i, &part, &name); i++)
			valid = part < count && btf__name_by_offset(btf, name) &&
				may_refer(type, btf__type_by_id(btf, part));
		if (!valid)
			return fail(err, -EINVAL,
				    "type %u has an invalid name, size or type reference", id);
	}
	for (uint32_t id = 1; id < count; id++)
		if (!type_depth(btf, id, true, depths, 0) ||
		    !type_depth(btf, id, false, depths + count, 0))
			return fail(err, -ELOOP, "type %u is made of itself, or nests over %d deep",
				    id, MAX_DEPTH);
	for (uint32_t id = 1; id < count; id++)
		if (!members_fit(btf, btf__type_by_id(btf, id)))
			return fail(err, -EINVAL, "type %u has a member that does not fit it", id);
	return 0;
}
