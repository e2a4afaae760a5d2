/*
 * A table of any length in bounded memory. The first rows are held back to size the columns, and a
 * later cell that is wider pushes its row along.
 */
#pragma once

#include "base/alloc.h"
#include "print/out.h"

struct grid {
	struct out *out;
	VEC(size_t) widths;
	VEC(char) held; /* cells that end in a NUL, and rows that end in a newline */
	size_t column, n_rows;
};

/* TEXT has no control characters. */
void grid_cell(struct grid *grid, const char *text, size_t size);

/* Formats a cell, and makes it safe to show. */
void grid_cellf(struct grid *grid, const char *format, ...) printf_like(2);

void grid_end_row(struct grid *grid);

/* A whole row of our own words. */
#define grid_heading(grid, ...) grid_row(grid, (const char *const[]){ __VA_ARGS__, NULL })
void grid_row(struct grid *grid, const char *const *cells);

/* Prints what is held back, and frees the grid. */
void grid_end(struct grid *grid);
