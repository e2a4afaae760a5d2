/* The list of programs by their load, for the full-screen view and for other places. */
#pragma once

#include "print/out.h"
#include "profile/census.h"

enum top_order {
	ORDER_CPU,
	ORDER_RUNS,
	ORDER_TIME,
	ORDER_NAME,
	ORDER_ID,
};

struct top_list {
	const struct resident **at;
	size_t len, cap;
	int type_width, owner_width;
};

/* Those whose name, type or owner holds FILTER. The list lasts until the census next counts. */
void top_list_make(struct top_list *list, const struct census *census, enum top_order order,
		   const char *filter);

/* Narrows the type and the owner, to keep the names whole on a screen of COLUMNS. */
void top_list_fit(struct top_list *list, int columns);

/* A line of the table, safe to show, or with no RESIDENT its heading. The caller frees it. */
char *top_line(const struct top_list *list, const struct resident *resident);

/* A block, or a JSON array. */
void out_top(struct out *out, const struct census *census);
