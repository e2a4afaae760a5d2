/* The table of maps, or of their totals by owner or unit. */
#pragma once

#include "map_top/map_monitor.h"
#include "print/screen_list.h"

enum map_top_by {
	MAP_TOP_BY_MAP,
	MAP_TOP_BY_OWNER,
	MAP_TOP_BY_UNIT,
};

extern const struct list_order map_list_orders[];

/* Initialises TABLE. A row's id is that of its map, or of its group's largest. OUT may be NULL. */
void map_list_make(struct table *table, struct out *out, const struct map_monitor *monitor,
		   enum map_top_by by);

/* Such as "79.0M in all, of which about 78.9M is unused". The caller frees it. */
char *map_list_total(const struct map_monitor *monitor);

/* Prints a block of text, or a JSON array. */
void map_list_print(struct out *out, const struct map_monitor *monitor, enum map_top_by by);
