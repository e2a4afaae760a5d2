/* The table of programs and their loads. */
#pragma once

#include "print/screen_list.h"
#include "top/prog_monitor.h"

enum top_by {
	TOP_BY_PROG,
	TOP_BY_OWNER,
	TOP_BY_UNIT,
};

/* The ways to sort the table. */
extern const struct list_order top_orders[];

/* Initialises TABLE with a row for each program or group. OUT may be NULL. */
void top_table_make(struct table *table, struct out *out, const struct prog_monitor *monitor,
		    enum top_by by);

/* Such as "10.66% of a CPU and 94334 runs/s in all". The caller frees it. */
char *top_total(const struct prog_monitor *monitor);

/* Prints a block of text, or a JSON array. */
void top_print(struct out *out, const struct prog_monitor *monitor, enum top_by by);
