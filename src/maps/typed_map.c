#include "maps/typed_map.h"

#include "base/log.h"

int typed_map_adopt(struct typed_map *typed, int fd, struct error *err)
{
	int ret = map_adopt(&typed->map, fd, err) ?:
						    schema_from_map(&typed->schema, &typed->map, err);

	if (!ret && typed->schema.value.btf_hidden)
		log_warning(
			"%s has types, but reading its BTF needs CAP_SYS_ADMIN, so its entries are bytes here",
			typed->map.name);
	typed->map.has_lock = typed->schema.value.has_lock;
	return ret;
}

int typed_map_open(struct typed_map *typed, const struct selector *selector, struct error *err)
{
	return typed_map_adopt(typed, object_open_one(&map_kind, selector, err), err);
}

void typed_map_close(struct typed_map *typed)
{
	map_close(&typed->map);
	schema_done(&typed->schema);
}

int typed_map_open_to_write(struct typed_map *typed, const struct selector *selector,
			    struct error *err)
{
	return typed_map_open(typed, selector, err) ?: map_check_writable(&typed->map, err);
}
