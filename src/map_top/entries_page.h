/* The page that Enter opens: as many of a map's entries as fit on the screen. */
#pragma once

#include "map_top/map_monitor.h"

struct entries_page {
	char *text; /* the table, or why there is none */
	uint64_t next_read;
};

/* Reads the entries again if they are old, unless PAUSED. */
void entries_page_draw(struct entries_page *page, const struct map_monitor *monitor, uint64_t id,
		       bool paused);

void entries_page_reset(struct entries_page *page);
