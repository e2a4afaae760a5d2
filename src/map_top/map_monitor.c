#include "map_top/map_monitor.h"

#include "base/clock.h"
#include "base/search.h"
#include "kernel/prog.h"

static bool is_listed(const struct ids *sorted, uint32_t id)
{
	return sorted->len && bsearch(&id, sorted->at, sorted->len, sizeof(id), by_u32);
}

static int add_prog(struct map_monitor *monitor, uint32_t id, struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	auto_vec struct ids maps = {};
	int ret = prog_adopt(&prog, object_open_id(&prog_kind, id, err), err);

	ret = ret ?: prog_map_ids(&prog, &maps, err);
	vec_each(map, &maps)
		*vec_add(&monitor->by_progs) = (struct map_use){ .map_id = *map, .user_id = id };
	return ret == -ENOENT ? 0 : ret;
}

/* A program keeps its maps, so only new programs are asked. */
static int update_progs(struct map_monitor *monitor, struct error *err)
{
	auto_vec struct ids known = monitor->progs;
	size_t kept = 0;
	int ret;

	monitor->progs = (struct ids){};
	ret = object_find(&prog_kind, &(struct selector){ .by = BY_NOTHING }, &monitor->progs, err);
	vec_each(use, &monitor->by_progs)
		if (is_listed(&monitor->progs, use->user_id))
			monitor->by_progs.at[kept++] = *use;
	monitor->by_progs.len = kept;
	vec_each(id, &monitor->progs)
		if (!ret && !is_listed(&known, *id))
			ret = add_prog(monitor, *id, err);
	vec_sort(&monitor->by_progs, by_first_u64);
	return ret;
}

int map_monitor_update(struct map_monitor *monitor, struct error *err)
{
	auto_vec struct ids maps = {};
	int ret = object_find(&map_kind, &(struct selector){ .by = BY_NOTHING }, &maps, err);

	monitor->levels.with_slots = monitor->owners.with_maps = true;
	monitor->timestamp = (double)clock_ns(CLOCK_REALTIME) / SECOND;
	snprintf(monitor->timestamp_json, sizeof(monitor->timestamp_json), "%.3f",
		 monitor->timestamp);
	ret = ret ?: update_progs(monitor, err);
	ret = ret ?: ownerships_update(&monitor->owners, err);
	ret = ret ?: map_levels_update(&monitor->levels, &maps, err);
	monitor->by_maps.len = 0;
	vec_each(outer, &monitor->levels.all)
		vec_each(inner, &outer->inner)
			*vec_add(&monitor->by_maps) =
				(struct map_use){ .map_id = *inner, .user_id = outer->id };
	vec_sort(&monitor->by_maps, by_first_u64);
	return ret;
}

void map_monitor_progs(const struct map_monitor *monitor, uint64_t map_id, struct ids *progs)
{
	vec_each_with(use, &monitor->by_progs, map_id)
		*vec_add(progs) = use->user_id;
	vec_each_with(outer, &monitor->by_maps, map_id)
		vec_each_with(use, &monitor->by_progs, outer->user_id)
			*vec_add(progs) = use->user_id;
	vec_sort_unique(progs, by_u32);
}

const struct ownership *map_monitor_owner(const struct map_monitor *monitor, uint64_t map_id)
{
	const struct ownership *whose = ownership_of(&monitor->owners.maps, map_id);

	vec_each_with(outer, &monitor->by_maps, map_id)
		if (!whose->owner)
			whose = ownership_of(&monitor->owners.maps, outer->user_id);
	return whose;
}

void map_monitor_done(struct map_monitor *monitor)
{
	map_levels_done(&monitor->levels);
	ownerships_done(&monitor->owners);
	vec_done(&monitor->by_progs);
	vec_done(&monitor->by_maps);
	vec_done(&monitor->progs);
}
