#include "kernel/tail_call.h"

#include "kernel/map.h"
#include "kernel/owners.h"
#include "kernel/pins.h"

/* Appends the programs in the map, if it is a program array. Returns 1 if it is, and otherwise 0.
 */
static int add_targets(int fd, struct ids *ids, struct error *err)
{
	struct bpf_map_info info;
	int ret = map_read_info(fd, &info);
	uint32_t target;

	if (ret || info.type != BPF_MAP_TYPE_PROG_ARRAY)
		return ret ? fail_bpf(err, ret, "cannot read a map's details") : 0;
	for (uint32_t slot = 0; ids && slot < info.max_entries; slot++) {
		ret = bpf_map_lookup_elem(fd, &slot, &target);
		if (ret && ret != -ENOENT)
			return fail_bpf(err, ret, "cannot read the program array %u", info.id);
		if (!ret && !ids_contain(ids, target))
			*vec_add(ids) = target;
	}
	return 1;
}

/* The same for all of a program's maps. TARGETS may be NULL. */
static int add_targets_of(const struct prog *prog, struct ids *targets, struct error *err)
{
	auto_vec struct ids maps = {};
	int ret = prog_map_ids(prog, &maps, err), any = 0;

	if (ret)
		return ret;
	vec_each(id, &maps) {
		auto_close int fd = map_kind.open_id(*id);

		if (fd < 0)
			return fail_bpf(err, fd,
					"cannot open map %u, to see whether %s makes tail calls",
					*id, prog->name);
		ret = add_targets(fd, targets, err);
		if (ret < 0)
			return ret;
		any |= ret;
	}
	return any;
}

int tail_call_targets(struct ids *ids, struct error *err)
{
	for (uint32_t id = 0;;) {
		auto_close int fd = object_next(&map_kind, &id, err);
		int ret = fd < 0 ? fd : add_targets(fd, ids, err);

		if (ret < 0)
			return ret == -ENOENT ? 0 : within(err, ret, "cannot look for tail calls");
	}
}

int progs_add_chains(struct progs *progs, struct error *err)
{
	for (size_t i = 0; i < progs->len; i++) {
		auto_vec struct ids targets = {};
		int ret = add_targets_of(&progs->at[i], &targets, err);

		if (ret < 0)
			return ret;
		vec_each(id, &targets) {
			ret = progs_add(progs, &(struct selector){ .by = BY_ID, .id = *id }, err);
			/* It may have been replaced and unloaded since. */
			if (ret && ret != -ENOENT)
				return ret;
		}
	}
	return 0;
}

int prog_makes_tail_calls(const struct prog *prog, struct error *err)
{
	return add_targets_of(prog, NULL, err);
}

bool prog_array_empties_on_exit(int fd)
{
	cleanup(pins_done) struct pins pins = {};
	cleanup(owner_search_end) struct owner_search search;
	auto_vec struct ids targets = {};
	struct bpf_map_info info = {};
	struct error why;

	owner_search_start(&search, &map_kind);
	/* If it cannot be read, a needless warning is better than none. */
	if (map_read_info(fd, &info) || add_targets(fd, &targets, &why) < 0)
		return true;
	pins_find(&pins, &map_kind);
	vec_each(pin, &pins)
		if (pin->id == info.id)
			return false;
	return targets.len && !owners_of(&search, info.id).len;
}
