#include "cmd/struct_ops/find.h"

#include "base/text.h"

#define VALUE_PREFIX "bpf_struct_ops_"

int ops_maps_open(struct ops_maps *maps, const struct selector *selector, struct error *err)
{
	auto_vec struct ids ids = {};
	int ret = object_find(&map_kind, selector, &ids, err);

	vec_each(id, &ids) {
		cleanup(map_close) struct map map = MAP_INIT;
		struct error gone;

		if (map_adopt(&map, object_open(&map_kind, selector, *id, &gone), &gone) ||
		    map.info.type != BPF_MAP_TYPE_STRUCT_OPS)
			continue;
		*vec_add(&maps->all) = map;
		take_fd(&map.fd);
	}
	if (!ret && !maps->all.len && selector->by)
		return hint(err, fail(err, -EINVAL, "that map is not a struct_ops map"),
			    "'bpfgauge struct_ops show' lists them");
	if (!ret && maps->all.len && !(maps->kernel = btf__load_vmlinux_btf()))
		return fail_sys(err, -errno, "cannot read the kernel's BTF");
	return ret;
}

void ops_maps_close(struct ops_maps *maps)
{
	vec_each(map, &maps->all)
		map_close(map);
	vec_done(&maps->all);
	btf__free(take_ptr(maps->kernel));
}

/* A type id beyond those of vmlinux belongs to a module. */
const char *ops_value_name(const struct ops_maps *maps, const struct map *map)
{
	uint32_t id = map->info.btf_vmlinux_value_type_id;

	return id < btf__type_cnt(maps->kernel) ? btf_name_of(maps->kernel, id) : "(in a module)";
}

const char *ops_struct_name(const struct ops_maps *maps, const struct map *map)
{
	const char *name = ops_value_name(maps, map);

	return starts_with(name, VALUE_PREFIX) ? name + strlen(VALUE_PREFIX) : name;
}
