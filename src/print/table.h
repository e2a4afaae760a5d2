/*
 * A table of typed cells. It is filled once, may be sorted, and prints as aligned text or as a JSON
 * array with an object for each row.
 *
 * Call table_init() with the columns, then table_add_row() and the table_put_*() functions for each
 * row, and table_print(). A cell that is never put is blank in text, and left out of JSON. A null
 * cell is "-" in text, and null in JSON. Text from anywhere is safe to put.
 */
#pragma once

#include "base/alloc.h"
#include "print/out.h"

struct column {
	const char *heading; /* NULL leaves the column out of text */
	const char *key;     /* NULL leaves it out of JSON */
	int decimals, json_decimals;
	const char *unit;    /* follows a number in text */
	const char *missing; /* shown for null, instead of "-" */
	size_t width;	     /* the minimum, in characters; it grows to fit the cells */
	bool right;	     /* aligned to the right */
	bool in_bytes;	     /* a number is shown as a size, such as 79.0M */
	bool shrinks;	     /* table_fit() may cut it */
	bool searched;	     /* by table_filter() */
};

struct table {
	struct out *out; /* NULL if it is only read through table_line() */
	VEC(struct column) columns;
	size_t gap;	 /* between columns: 2 unless it is changed */
	bool no_heading; /* in text */

	/*
	 * Set this to print any number of rows as text in bounded memory. The first rows set the
	 * widths and are then printed. A later cell that is wider shifts the rest of its row to the
	 * right.
	 */
	bool streams;

	VEC(struct table_row {
		uint64_t id;
		size_t first_cell;
	}) rows;
	VEC(struct cell) cells;
	VEC(char) texts;
	bool widths_are_fixed;
};

/* The strings of the COLUMNS must outlive the table. */
void table_init(struct table *table, struct out *out, const struct column *columns, size_t count);

/* Only before the first row. Returns the column's index. */
size_t table_add_column(struct table *table, const struct column *column);

/* The cells that are put from now on belong to this row. ID breaks ties in sorting. */
void table_add_row(struct table *table, uint64_t id);

/* A NULL TEXT and a NAN NUMBER are null. */
void table_put_text(struct table *table, size_t column, const char *text);
void table_put_format(struct table *table, size_t column, const char *format, ...) printf_like(3);
void table_put_number(struct table *table, size_t index, double number);
void table_put_bool(struct table *table, size_t column, bool value);

/* For a value that is JSON already, such as an array. */
void table_put_json(struct table *table, size_t column, const char *json);

#define NO_COLUMN SIZE_MAX

/*
 * Sorts the rows by the column FIRST, then by SECOND, then by id. Numbers are sorted in descending
 * order, and null cells come after values.
 */
void table_sort(struct table *table, size_t first, size_t second);

/* Keeps the rows that have TEXT in a searched column, in any letter case. */
void table_filter(struct table *table, const char *text);

/* Narrows the columns that shrink, so that a line fits in WIDTH characters if it can. */
void table_fit(struct table *table, size_t width);

/* One row as text, or with a NULL ROW the heading. The caller frees it. */
char *table_line(const struct table *table, const struct table_row *row);

/* Prints the rows that have not been printed. KEY names the JSON array, and may be NULL. */
void table_print(struct table *table, const char *key);

void table_done(struct table *table);
