#include "kernel/map_name.h"

#include "base/text.h"
#include "kernel/btf.h"
#include "kernel/prog.h"

/*
 * libbpf creates some types of map without BTF, so this gets the BTF id from a program that uses
 * the map. Returns 0 if there is none. The map then keeps the kernel's truncated name.
 */
static uint32_t btf_id_from_user(uint32_t map_id)
{
	struct error ignored;
	uint32_t id = 0;

	for (;;) {
		cleanup(prog_close) struct prog prog = PROG_INIT;
		auto_vec struct ids maps = {};

		prog.fd = object_next(&prog_kind, &id, &ignored);
		if (prog.fd < 0 || prog_read_info(prog.fd, &prog.info) ||
		    prog_map_ids(&prog, &maps, &ignored))
			return 0;
		if (prog.info.btf_id && ids_contain(&maps, map_id))
			return prog.info.btf_id;
	}
}

/* True if DEFINITION, a struct of __uint() and __type() members, is consistent with this map. */
static bool could_define(const struct btf *btf, const struct btf_type *definition,
			 const struct bpf_map_info *info)
{
	for (int i = 0; btf_is_struct(definition) && i < btf_vlen(definition); i++) {
		const struct btf_member *member = btf_members(definition) + i;
		const char *name = btf__name_by_offset(btf, member->name_off);
		const struct btf_type *pointer = btf_resolved(btf, member->type);
		const struct btf_type *target;

		if (!btf_is_ptr(pointer))
			continue;
		target = btf_resolved(btf, pointer->type);
		if (streq(name, "type") && btf_is_array(target) &&
		    btf_array(target)->nelems != info->type)
			return false;
		if (info->btf_id &&
		    ((streq(name, "key") && pointer->type != info->btf_key_type_id) ||
		     (streq(name, "value") && pointer->type != info->btf_value_type_id)))
			return false;
	}
	return true;
}

void map_lengthen_name(const struct bpf_map_info *info, char *name)
{
	auto_btf struct btf *btf = btf_by_id(info->btf_id ?: btf_id_from_user(info->id));
	int section_id = btf ? btf__find_by_name_kind(btf, ".maps", BTF_KIND_DATASEC) : -1;
	const struct btf_type *section;
	const char *found = NULL;

	if (section_id < 0)
		return;
	section = btf__type_by_id(btf, section_id);
	for (int i = 0; i < btf_vlen(section); i++) {
		uint32_t var = btf_var_secinfos(section)[i].type;

		if (!starts_with(btf_name_of(btf, var), info->name) ||
		    !could_define(btf, btf_resolved(btf, btf__type_by_id(btf, var)->type), info))
			continue;
		if (found)
			return;
		found = btf_name_of(btf, var);
	}
	if (found)
		snprintf(name, FULL_NAME_SIZE, "%s", found);
}
