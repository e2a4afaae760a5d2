/* Entries as a table, with a column for each field. Globals get a row each instead. */
#pragma once

#include "base/split.h"
#include "print/table.h"
#include "value/schema.h"

struct entry_table {
	struct table rows;
	struct strings headings;
	size_t column;	      /* the next one to fill */
	struct schema schema; /* the map's, with guesses */
	bool by_cpu;
	struct json_writer cell; /* formats one cell into TEXT */
	char *text;
	size_t size;
};

/* With BY_CPU, there is a column for the CPU. */
void entry_table_open(struct entry_table *table, struct out *out, const struct schema *stated,
		      bool by_cpu);
void entry_table_row(struct entry_table *table, const void *key, uint32_t cpu,
		     const struct datum *stated);
void entry_table_close(struct entry_table *table);
