/* The full-screen view of "prog top": what it shows, and what its keys do. */
#pragma once

#include "hotspots/hot_rows.h"
#include "top/list.h"

struct top_view {
	void *screen; /* NULL unless it is open */
	enum top_order order;
	char filter[48];
	bool typing, paused, helping, quit;
	uint32_t selected;	       /* a program's id; 0 follows the first row */
	uint32_t opened;	       /* the program that is shown by itself, or 0 */
	size_t first_row, list_height; /* as last drawn */
};

/* Returns false where there is no terminal that can show it. */
bool top_view_open(struct top_view *view);

/* Acts on the keys that wait. */
void top_view_read_keys(struct top_view *view, const struct census *census);

size_t top_view_selected_row(const struct top_view *view, const struct top_list *list);

/* HOTSPOTS are the opened program's, unless sampling gave a REFUSAL. */
void top_view_draw(struct top_view *view, const struct census *census,
		   const struct hotspots *hotspots, const char *refusal);

void top_view_close(struct top_view *view);
