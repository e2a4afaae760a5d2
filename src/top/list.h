/* The table of programs and their loads. */
#pragma once

#include "print/screen_list.h"
#include "top/prog_monitor.h"

/* The ways to sort the table. */
extern const struct list_order top_orders[];

/* Initialises TABLE with no rows. OUT may be NULL. */
void top_table_init(struct table *table, struct out *out);
void top_table_add(struct table *table, const struct monitored_prog *prog, double timestamp);

/* Prints a block of text, or a JSON array. */
void top_print(struct out *out, const struct prog_monitor *monitor);
