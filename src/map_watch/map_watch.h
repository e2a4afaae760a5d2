/*
 * "map watch": the entries that are added, removed and changed.
 *
 * The map is read once in each period, and compared with the last reading (maps/comparer.h). Each
 * difference is printed as a line, or on a terminal goes into movers.h, which ranks the keys.
 */
#pragma once

#include "maps/typed_map.h"
#include "print/out.h"

struct map_watch_opts {
	const char *where; /* may be NULL */
	uint64_t interval, periods;
};

int map_watch_run(const struct typed_map *typed, const struct map_watch_opts *opts, struct out *out,
		  struct error *err);
