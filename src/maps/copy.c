#include "maps/copy.h"

#include "base/memory.h"
#include "kernel/cursor.h"
#include "maps/map_writer.h"
#include "maps/store.h"

/* Writes each batch as soon as it is read. The caller has checked that everything fits. */
static int copy_directly(const struct map *from, const struct map *to, struct progress *progress,
			 struct error *err)
{
	cleanup(cursor_close) struct cursor cursor = {};
	int ret = cursor_open(&cursor, from, err);
	struct map_writer writer = { .map = to, .progress = progress };

	while (ret >= 0 && (ret = cursor_step(&cursor, err)) > 0) {
		ret = map_writer_write(&writer, cursor.batch.keys, cursor.batch.values,
				       cursor.batch.count, BPF_ANY, err);
		if (ret)
			return ret;
	}
	return ret && writer.written ? map_writer_stopped(&writer, ret, err) : ret;
}

static int surely_fits(const struct map *from, const struct map *to, struct progress *progress,
		       struct error *err)
{
	uint64_t held = 0;
	int ret;

	if (from->info.type != to->info.type || from->info.max_entries > to->info.max_entries ||
	    map_is(to, MAP_EVICTS))
		return false;
	/*
	 * If a full source map would need too much memory, fall back to the checked copy, which
	 * counts the actual entries.
	 */
	if ((to->info.map_flags & BPF_F_NO_PREALLOC) &&
	    memory_check((uint64_t)from->info.max_entries * (to->info.key_size + to->span), "",
			 err))
		return false;
	ret = map_is(to, MAP_INDEXED) ? 0 : map_count(to, progress, &held, err);
	return ret ?: held + from->info.max_entries <= to->info.max_entries;
}

int copy_entries(const struct typed_map *from, const struct typed_map *to,
		 const struct field_edits *edits, struct progress *progress, struct error *err)
{
	const struct map *source = &from->map, *target = &to->map;
	bool same_objects = (map_is(source, MAP_OF_PROGS) && map_is(target, MAP_OF_PROGS)) ||
			    (map_is(source, MAP_OF_MAPS) && map_is(target, MAP_OF_MAPS));
	cleanup(entry_set_done) struct entry_set entries = {};
	int ret = same_objects			    ? 0 :
		  store_check_portable(source, err) ?:
						      store_check_portable(target, err);

	if (ret)
		return ret;
	ret = !edits && schemas_agree(&from->schema, &to->schema) ?
		      surely_fits(source, target, progress, err) :
		      0;
	if (ret)
		return ret < 0 ? ret : copy_directly(source, target, progress, err);
	entry_set_init(&entries, &to->schema, target, progress);
	entries.edits = edits;
	return entry_set_add_map(&entries, from, err) ?:
							store_entries(target, &entries, false, err);
}
