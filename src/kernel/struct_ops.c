#include "kernel/struct_ops.h"

#include <bpf/bpf.h>

bool is_operation(const struct btf *kernel, uint32_t type_id)
{
	const struct btf_type *type = btf_resolved(kernel, type_id);

	return btf_is_ptr(type) && btf_is_func_proto(btf__type_by_id(kernel, type->type));
}

static void add_ids(const struct btf *kernel, uint32_t type_id, const unsigned char *bytes,
		    struct ids *ids)
{
	const struct btf_type *type = btf_resolved(kernel, type_id);

	if (is_operation(kernel, type_id))
		memcpy(vec_add(ids), bytes, sizeof(*ids->at));
	for (uint32_t i = 0; btf_is_struct(type) && i < btf_vlen(type); i++)
		add_ids(kernel, btf_members(type)[i].type,
			bytes + btf_member_bit_offset(type, i) / 8, ids);
}

int struct_ops_prog_ids(int fd, const struct bpf_map_info *info, const struct btf *kernel,
			struct ids *ids, struct error *err)
{
	uint32_t type_id = info->btf_vmlinux_value_type_id;
	auto_free unsigned char *value = xcalloc(1, info->value_size);
	int ret;

	if (type_id >= btf__type_cnt(kernel) ||
	    btf__resolve_size(kernel, type_id) != info->value_size)
		return fail(err, -EOPNOTSUPP, "the struct of %s is defined in a module",
			    info->name);
	ret = bpf_map_lookup_elem(fd, &(int){ 0 }, value);
	if (ret)
		return fail_bpf(err, ret, "cannot read the struct_ops %s", info->name);
	add_ids(kernel, type_id, value, ids);
	return 0;
}
