#include "kernel/tail_call.h"

#include "base/cleanup.h"
#include "kernel/map.h"

static bool is_prog_array(int fd, struct bpf_map_info *info)
{
	return fd >= 0 && !map_read_info(fd, info) && info->type == BPF_MAP_TYPE_PROG_ARRAY;
}

static void add_targets(int fd, struct ids *ids)
{
	struct bpf_map_info info;
	uint32_t slots = is_prog_array(fd, &info) ? info.max_entries : 0;
	uint32_t target;

	for (uint32_t slot = 0; slot < slots; slot++)
		if (!bpf_map_lookup_elem(fd, &slot, &target) && !ids_hold(ids, target))
			*vec_add(ids) = target;
}

void tail_call_targets(struct ids *ids)
{
	struct error ignored;
	uint32_t id = 0;
	int fd;

	while ((fd = object_next(&map_kind, &id, &ignored)) >= 0) {
		add_targets(fd, ids);
		close(fd);
	}
}

void progs_add_chains(struct progs *progs)
{
	for (size_t i = 0; i < progs->len; i++) {
		auto_vec struct ids maps = {}, targets = {};
		struct error ignored;

		prog_map_ids(&progs->at[i], &maps);
		vec_each(id, &maps) {
			auto_close int fd = bpf_map_get_fd_by_id(*id);

			add_targets(fd, &targets);
		}
		vec_each(id, &targets)
			progs_add(progs, &(struct selector){ BY_ID, *id }, &ignored);
	}
}

bool prog_makes_tail_calls(const struct prog *prog)
{
	auto_vec struct ids maps = {};

	prog_map_ids(prog, &maps);
	vec_each(id, &maps) {
		auto_close int fd = bpf_map_get_fd_by_id(*id);
		struct bpf_map_info info;

		if (is_prog_array(fd, &info))
			return true;
	}
	return false;
}
