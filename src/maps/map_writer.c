#include "maps/map_writer.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/signals.h"
#include "base/text.h"
#include "kernel/entry.h"

#define BATCH 16384

int map_writer_stopped(const struct map_writer *writer, int code, struct error *err)
{
	char state[256] = "";

	if (writer->to_remove + writer->to_write == 1)
		return code;
	if (writer->to_remove)
		TEXT_APPEND(state, "%" PRIu64 " of %" PRIu64 " entries removed", writer->removed,
			    writer->to_remove);
	if (writer->to_write)
		TEXT_APPEND(state, "%s%" PRIu64 " of %" PRIu64 " entries written",
			    *state ? " and " : "", writer->written, writer->to_write);
	if (!*state)
		TEXT_APPEND(state, "%" PRIu64 " entries %s",
			    writer->only_removes ? writer->removed : writer->written,
			    writer->only_removes ? "removed" : "written");
	if (!*err->hint)
		error_hint(
			err,
			"the other entries are as they were; run the same command again to finish");
	return within(err, code, "%s is changed only in part, with %s", writer->map->name, state);
}

int map_writer_check_signals(struct error *err)
{
	int ret = signals_catch(err);

	if (ret < 0)
		return ret;
	return signals_take() ? fail(err, -EINTR, "interrupted by a signal") : 0;
}

/* Storing a program or a map in a map blocks in the kernel, so write those one at a time. */
static size_t batch_size(const struct map *map)
{
	return map_is(map, MAP_OF_PROGS | MAP_OF_MAPS) ? 1 : BATCH;
}

int map_writer_write(struct map_writer *writer, const void *keys, const void *values, size_t count,
		     uint64_t flags, struct error *err)
{
	const struct map *map = writer->map;

	for (size_t next = 0, batch = batch_size(map); next < count; next += batch) {
		int ret = map_writer_check_signals(err);

		if (!ret)
			ret = entries_write(map, (const char *)keys + next * map->info.key_size,
					    (const char *)values + next * map->span,
					    MIN(count - next, batch), flags, &writer->written, err);
		if (ret)
			return map_writer_stopped(writer, ret, err);
		progress_update(writer->progress, "writing", writer->written, writer->to_write);
	}
	return 0;
}

int map_writer_remove(struct map_writer *writer, const void *keys, size_t count, struct error *err)
{
	const struct map *map = writer->map;
	bool zeroes = map_is(map, MAP_ALWAYS_FULL);
	size_t batch = zeroes ? MAX(BATCH / map->span, 1) : batch_size(map);
	auto_free void *nothing = zeroes ? xcalloc(batch, map->span) : NULL;

	for (size_t next = 0; next < count; next += batch) {
		const void *first = (const char *)keys + next * map->info.key_size;
		size_t now = MIN(count - next, batch);
		int ret = map_writer_check_signals(err);

		if (!ret && zeroes)
			ret = entries_write(map, first, nothing, now, BPF_ANY, &writer->removed,
					    err);
		else if (!ret)
			ret = entries_delete(map, first, now, &writer->removed, err);
		if (ret)
			return map_writer_stopped(writer, ret, err);
		progress_update(writer->progress, "removing", next + now, count);
	}
	return 0;
}
