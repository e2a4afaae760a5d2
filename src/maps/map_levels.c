#include "maps/map_levels.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/search.h"
#include "base/text.h"
#include "kernel/cursor.h"
#include "kernel/descriptors.h"
#include "kernel/prog.h"

/*
 * Counting entries may use SHARE of the elapsed time. Unused time accumulates, up to MOST_CREDIT.
 * The count of one map is abandoned after LONGEST_COUNT.
 */
#define SHARE 0.004
#define MOST_CREDIT SECOND
#define LONGEST_COUNT (2 * SECOND)

static int add_level(struct map_levels *levels, struct map_levels *old, uint32_t id,
		     struct error *err)
{
	cleanup(map_close) struct map map = MAP_INIT;
	size_t at = vec_count_up_to(&old->all, id);
	struct identity identity;
	struct map_level *level;
	int ret = map_adopt(&map, object_open_id(&map_kind, id, err), err);

	/* A map that has gone since it was listed has no series. */
	if (ret || starts_with(map.info.name, OWN_PREFIX))
		return ret == -ENOENT ? 0 : ret;
	level = vec_add(&levels->all);
	if (at && old->all.at[at - 1].id == id) {
		*level = old->all.at[at - 1];
		old->all.at[at - 1].name = NULL;
	} else {
		map_kind.identify(map.fd, true, &identity);
		*level = (struct map_level){ .id = id,
					     .type = map.info.type,
					     .max_entries = map.info.max_entries,
					     .name = must(strdup(identity.name)) };
		level->can_fill = map_is(&map, MAP_WALKABLE) && !map_is(&map, MAP_INDEXED) &&
				  map.info.max_entries && map.info.type != BPF_MAP_TYPE_STRUCT_OPS;
	}
	level->has_memory = descriptor_number(map.fd, "memlock", &level->memory);
	if (!level->has_memory && errno)
		return fail_sys(err, -errno, "cannot read the memory of %s from /proc", map.name);
	return 0;
}

static void count_entries(struct map_level *level)
{
	cleanup(map_close) struct map map = MAP_INIT;
	cleanup(cursor_close) struct cursor cursor = {};
	struct error why;
	int ret = map_adopt(&map, object_open_id(&map_kind, level->id, &why), &why) ?:
			  cursor_open(&cursor, &map, &why);

	level->tried_at = now_ns();
	cursor.with_unreadable = true;
	if (!ret)
		while ((ret = cursor_step(&cursor, &why)) > 0 &&
		       now_ns() < level->tried_at + LONGEST_COUNT)
			;
	if (ret && ret != -ENOENT && !level->warned)
		log_warning("the entries of map %llu are left out: %s",
			    (unsigned long long)level->id,
			    ret > 0 ? "counting them takes too long" : why.message);
	level->warned |= ret != 0;
	level->counted = !ret;
	level->entries = cursor.total;
	level->counted_at = now_ns();
}

static int longest_waiting_first(const void *a, const void *b)
{
	const struct map_level *x = a, *y = b;

	return by_first_u64(&x->tried_at, &y->tried_at) ?:
		       (x->max_entries > y->max_entries) - (x->max_entries < y->max_entries);
}

int map_levels_update(struct map_levels *levels, const struct ids *ids, struct error *err)
{
	cleanup(map_levels_done) struct map_levels old = *levels;
	uint64_t now = now_ns();
	int64_t earned = old.updated_at ? (int64_t)(SHARE * (double)(now - old.updated_at)) :
					  (int64_t)MOST_CREDIT;

	*levels = (struct map_levels){ .updated_at = now,
				       .credit = MIN(old.credit + earned, (int64_t)MOST_CREDIT) };
	vec_each(id, ids) {
		int ret = add_level(levels, &old, *id, err);

		if (ret)
			return ret;
	}
	if (!levels->all.len)
		return 0;
	vec_sort(&levels->all, longest_waiting_first);
	vec_each(level, &levels->all) {
		if (!level->can_fill || levels->credit <= 0)
			continue;
		count_entries(level);
		levels->credit -= (int64_t)(level->counted_at - level->tried_at);
	}
	vec_sort(&levels->all, by_first_u64);
	return 0;
}

void map_levels_done(struct map_levels *levels)
{
	vec_each(level, &levels->all)
		free(level->name);
	vec_done(&levels->all);
}
