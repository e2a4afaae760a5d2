#include "maps/map_levels.h"

#include <math.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/search.h"
#include "kernel/cursor.h"
#include "kernel/descriptors.h"
#include "kernel/prog.h"

/*
 * Small maps and large ones each may use SHARE of the elapsed time, so that counting a large map
 * does not hold up the small ones. The first update may take FIRST_CREDIT. The count of one map is
 * abandoned after LONGEST_COUNT.
 */
#define SHARE 0.002
#define LARGE_TIME (2 * MILLISECOND)
#define FIRST_CREDIT SECOND
#define MOST_SMALL_CREDIT (50 * MILLISECOND)
#define LONGEST_COUNT (2 * SECOND)

enum {
	SMALL,
	LARGE
};

#define BUCKET_BYTES 16

static void level_done(struct map_level *level)
{
	free(take_ptr(level->name));
	vec_done(&level->inner);
}

/* Reads the reader's position from the first page and the writers' from the second. */
static void read_ring(struct map_level *level, const struct map *map)
{
	size_t page = getpagesize();
	uint64_t positions[2];

	level->has_unread = false;
	for (size_t i = 0; i < ARRAY_SIZE(positions); i++) {
		uint64_t *position =
			mmap(NULL, page, PROT_READ, MAP_SHARED, map->fd, (off_t)(i * page));

		if (position == MAP_FAILED)
			return;
		positions[i] = __atomic_load_n(position, __ATOMIC_ACQUIRE);
		munmap(position, page);
	}
	level->has_unread = positions[0] <= positions[1];
	level->unread = MIN(positions[1] - positions[0], level->max_entries);
}

static void count_entries(struct map_level *level, const struct map *map, bool quiet)
{
	cleanup(cursor_close) struct cursor cursor = {};
	uint64_t deadline = now_ns() + LONGEST_COUNT;
	struct error why;
	int ret = cursor_open(&cursor, map, &why);

	/* The values of some maps cannot be read. Their keys count, unless every index is a key. */
	cursor.with_unreadable = level->can_fill;
	level->inner.len = 0;
	while (ret >= 0 && (ret = cursor_step(&cursor, &why)) > 0 && now_ns() < deadline)
		if (map_is(map, MAP_OF_MAPS) && !cursor.batch.unreadable)
			memcpy(vec_add_many(&level->inner, cursor.batch.count), cursor.batch.values,
			       cursor.batch.count * sizeof(uint32_t));
	if (ret && level->can_fill && !level->warned && !quiet)
		log_warning("the entries of map %llu are left out: %s",
			    (unsigned long long)level->id,
			    ret > 0 ? "counting them takes too long" : why.message);
	level->warned |= ret != 0;
	level->counted = !ret;
	level->entries = cursor.total;
	level->counted_at = now_ns();
}

static int read_memory(struct map_level *level, const struct map *map, struct error *err)
{
	level->has_memory = descriptor_number(map->fd, "memlock", &level->memory);
	if (!level->has_memory && errno)
		return fail_sys(err, -errno, "cannot read the memory of %s from /proc", map->name);
	return 0;
}

/* Here and below, a map that has gone since it was listed is passed over. */
static int visit(struct map_level *level, bool quiet, struct error *err)
{
	cleanup(map_close) struct map map = MAP_INIT;
	int ret;

	level->visited_at = now_ns();
	ret = map_adopt(&map, object_open_id(&map_kind, level->id, err), err);
	if (!ret && level->memory_grows)
		ret = read_memory(level, &map, err);
	if (!ret && level->is_ring)
		read_ring(level, &map);
	if (!ret && level->countable)
		count_entries(level, &map, quiet);
	level->visit_time = now_ns() - level->visited_at;
	return ret == -ENOENT ? 0 : ret;
}

static int add_new(struct map_levels *levels, uint32_t id, struct error *err)
{
	cleanup(map_close) struct map map = MAP_INIT;
	int ret = map_adopt(&map, object_open_id(&map_kind, id, err), err);
	struct identity identity;
	struct map_level *level;
	bool has_slots;

	if (ret || starts_with(map.info.name, OWN_PREFIX))
		return ret == -ENOENT ? 0 : ret;
	map_kind.identify(map.fd, true, &identity);
	level = vec_add(&levels->all);
	*level = (struct map_level){
		.id = id,
		.type = map.info.type,
		.flags = map.info.map_flags,
		.max_entries = map.info.max_entries,
		.name = must(strdup(identity.name)),
		.can_fill = map_is(&map, MAP_WALKABLE) && !map_is(&map, MAP_INDEXED) &&
			    map.info.max_entries && map.info.type != BPF_MAP_TYPE_STRUCT_OPS,
		.is_ring = map.info.type == BPF_MAP_TYPE_RINGBUF ||
			   map.info.type == BPF_MAP_TYPE_USER_RINGBUF,
	};
	has_slots = map_is(&map, MAP_INDEXED) && !map_is(&map, MAP_ALWAYS_FULL);
	level->countable = level->can_fill || (levels->with_slots && has_slots);
	level->memory_grows = !level->is_ring && !map_is(&map, MAP_INDEXED) &&
			      (!map_is(&map, MAP_BUCKETS) || (level->flags & BPF_F_NO_PREALLOC));
	if (levels->with_slots && map_is(&map, MAP_ALWAYS_FULL)) {
		level->counted = true;
		level->entries = level->max_entries;
	}
	return read_memory(level, &map, err);
}

static int list_levels(struct map_levels *levels, const struct ids *ids, struct error *err)
{
	cleanup(map_levels_done) struct map_levels old = { .all = levels->all };
	int ret = 0;

	memset(&levels->all, 0, sizeof(levels->all));
	vec_each(id, ids) {
		struct map_level *known = (struct map_level *)map_level_of(&old, *id);

		if (known) {
			*vec_add(&levels->all) = *known;
			*known = (struct map_level){ .id = *id };
		} else if (!ret) {
			ret = add_new(levels, *id, err);
		}
	}
	return ret;
}

static int longest_waiting_first(const void *a, const void *b)
{
	const struct map_level *x = a, *y = b;

	return COMPARE(x->visited_at, y->visited_at) ?: COMPARE(x->max_entries, y->max_entries);
}

static void earn_credit(struct map_levels *levels, uint64_t now)
{
	int64_t earned = (int64_t)(SHARE * (double)(now - levels->updated_at));

	if (!levels->updated_at) {
		levels->credit[SMALL] = FIRST_CREDIT;
		return;
	}
	levels->credit[SMALL] = MIN(levels->credit[SMALL] + earned, (int64_t)MOST_SMALL_CREDIT);
	levels->credit[LARGE] = MIN(levels->credit[LARGE] + earned, 2 * (int64_t)LONGEST_COUNT);
}

/*
 * A large map waits until its whole count is paid for, and the large maps behind it wait too. A
 * ring buffer is quick to read, and is read every time.
 */
static int visit_due(struct map_levels *levels, struct error *err)
{
	bool large_must_wait = false;

	vec_each(level, &levels->all) {
		bool is_large = level->visit_time > LARGE_TIME;
		int ret;

		if (!level->countable && !level->memory_grows && !level->is_ring)
			continue;
		large_must_wait |= is_large && levels->credit[LARGE] < (int64_t)level->visit_time;
		if (!levels->unlimited && !level->is_ring &&
		    (is_large ? large_must_wait : levels->credit[SMALL] <= 0))
			continue;
		ret = visit(level, levels->quiet, err);
		if (ret)
			return ret;
		is_large = levels->updated_at && level->visit_time > LARGE_TIME;
		if (!level->is_ring)
			levels->credit[is_large ? LARGE : SMALL] -= (int64_t)level->visit_time;
	}
	return 0;
}

int map_levels_update(struct map_levels *levels, const struct ids *ids, struct error *err)
{
	uint64_t now = now_ns();
	int ret = list_levels(levels, ids, err);

	earn_credit(levels, now);
	vec_sort(&levels->all, longest_waiting_first);
	ret = ret ?: visit_due(levels, err);
	vec_sort(&levels->all, by_first_u64);
	if (!levels->updated_at)
		levels->credit[SMALL] = MOST_SMALL_CREDIT;
	levels->updated_at = now;
	return ret;
}

const struct map_level *map_level_of(const struct map_levels *levels, uint64_t id)
{
	vec_each_with(level, &levels->all, id)
		return level;
	return NULL;
}

double map_level_percent_full(const struct map_level *level)
{
	if (level->has_unread)
		return 100 * (double)level->unread / level->max_entries;
	return level->counted && level->countable ?
		       100 * (double)level->entries / level->max_entries :
		       NAN;
}

/* Without preallocation, a hash still has a bucket for each entry that it may get. */
double map_level_unused(const struct map_level *level)
{
	double empty = fmax(1 - map_level_percent_full(level) / 100, 0),
	       fixed = (double)level->memory;

	if (level->counted && !level->countable)
		return 0;
	if (!level->has_memory || isnan(map_level_percent_full(level)))
		return NAN;
	if (level->type == BPF_MAP_TYPE_LPM_TRIE)
		return 0;
	if (level->is_ring)
		fixed = level->max_entries;
	else if (level->flags & BPF_F_NO_PREALLOC)
		fixed = BUCKET_BYTES * exp2(ceil(log2(level->max_entries)));
	return round(fmin(fixed, (double)level->memory) * empty);
}

void map_levels_done(struct map_levels *levels)
{
	vec_each(level, &levels->all)
		level_done(level);
	vec_done(&levels->all);
}
