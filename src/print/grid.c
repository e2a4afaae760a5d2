#include "print/grid.h"

#include <stdarg.h>
#include <sys/param.h>

#include "base/text.h"

#define HELD_ROWS 2000
#define HELD_BYTES (4 << 20)
#define WIDEST 48
#define GAP 2

static size_t characters(const char *text, size_t size)
{
	size_t count = 0;

	for (size_t i = 0; i < size; i++)
		count += (text[i] & 0xc0) != 0x80;
	return count;
}

void grid_cell(struct grid *grid, const char *text, size_t size)
{
	size_t *width = grid->column < grid->widths.len ? &grid->widths.at[grid->column] :
							  vec_add(&grid->widths);

	grid->column++;
	if (grid->n_rows < HELD_ROWS)
		*width = MAX(*width, MIN(characters(text, size), WIDEST));
	memcpy(vec_add_many(&grid->held, size + 1), text, size);
}

void grid_cellf(struct grid *grid, const char *format, ...)
{
	auto_free char *safe = NULL;
	va_list args;

	va_start(args, format);
	safe = text_safe_format(format, args);
	va_end(args);
	grid_cell(grid, safe, strlen(safe));
}

static void print_held(struct grid *grid)
{
	FILE *file = grid->out->writer.file;
	size_t column = 0, owed = 0;

	for (size_t at = 0; at < grid->held.len; at++) {
		const char *cell = grid->held.at + at;
		size_t size, width;

		if (*cell == '\n') {
			putc_unlocked('\n', file);
			column = owed = 0;
			continue;
		}
		size = strlen(cell);
		for (; size && owed; owed--)
			putc_unlocked(' ', file);
		fwrite_unlocked(cell, 1, size, file);
		width = grid->widths.at[column++];
		owed += width - MIN(width, characters(cell, size)) + GAP;
		at += size;
	}
	grid->held.len = 0;
}

void grid_end_row(struct grid *grid)
{
	*vec_add(&grid->held) = '\n';
	grid->column = 0;
	if (++grid->n_rows >= HELD_ROWS || grid->held.len > HELD_BYTES)
		print_held(grid);
}

void grid_end(struct grid *grid)
{
	if (grid->held.len)
		print_held(grid);
	vec_done(&grid->held);
	vec_done(&grid->widths);
	grid->n_rows = 0;
}

void grid_row(struct grid *grid, const char *const *cells)
{
	for (; *cells; cells++)
		grid_cell(grid, *cells, strlen(*cells));
	grid_end_row(grid);
}
