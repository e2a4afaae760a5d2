/* The list of programs by their load, for the full-screen view and for other places. */
#pragma once

#include "out/out.h"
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
};

/* Those whose name, type or owner holds FILTER. The list lasts until the census next counts. */
void top_list_make(struct top_list *list, const struct census *census, enum top_order order,
		   const char *filter);

/* A line of the table, safe to show, or with no RESIDENT its heading. The caller frees it. */
char *top_line(const struct resident *resident);

/* A block, or a JSON array. */
void out_top(struct out *out, const struct census *census);
