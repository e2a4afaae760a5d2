#include "print/table.h"

#include <math.h>
#include <sys/param.h>

#include "base/search.h"
#include "print/units.h"

#define HELD_ROWS 2000
#define HELD_BYTES (4 << 20)
#define WIDEST 48
#define WIDEST_IN_REPORT 128
#define NARROWEST 8

struct cell {
	enum {
		CELL_BLANK,
		CELL_NULL,
		CELL_TEXT,
		CELL_NUMBER,
		CELL_JSON,
	} kind;
	size_t text; /* an offset in the table's texts; for text output, as it is shown */
	double number;
};

static bool prints_json(const struct table *table)
{
	return table->out && table->out->json;
}

void table_init(struct table *table, struct out *out, const struct column *columns, size_t count)
{
	*table = (struct table){ .out = out, .gap = 2 };
	for (size_t i = 0; i < count; i++)
		table_add_column(table, &columns[i]);
}

size_t table_add_column(struct table *table, const struct column *column)
{
	struct column *added = vec_add(&table->columns);

	*added = *column;
	added->width = MAX(column->width, utf8_count(column->heading ?: ""));
	return table->columns.len - 1;
}

void table_add_row(struct table *table, uint64_t id)
{
	if (table->streams && (table->rows.len >= HELD_ROWS || table->texts.len > HELD_BYTES)) {
		table_print(table, NULL);
		table->widths_are_fixed = true;
	}
	*vec_add(&table->rows) = (struct table_row){ .id = id, .first_cell = table->cells.len };
	vec_add_many(&table->cells, table->columns.len);
}

/*
 * A cell widens its column only up to this limit, so that one long cell cannot pad every row. The
 * limit is lower on the screen, in a table that streams, and in a column that may be cut.
 */
static size_t width_limit(const struct table *table, const struct column *column)
{
	return !table->out || table->streams || column->shrinks ? WIDEST : WIDEST_IN_REPORT;
}

static void put_cell(struct table *table, size_t index, struct cell cell, const char *text)
{
	struct column *column = &table->columns.at[index];
	size_t size = strlen(text) + 1;

	cell.text = table->texts.len;
	memcpy(vec_add_many(&table->texts, size), text, size);
	table->cells.at[table->cells.len - table->columns.len + index] = cell;
	if (!table->widths_are_fixed)
		column->width =
			MAX(column->width, MIN(utf8_count(text), width_limit(table, column)));
}

void table_put_text(struct table *table, size_t column, const char *text)
{
	auto_free char *safe = text && !prints_json(table) ? text_safe(text) : NULL;

	if (text)
		put_cell(table, column, (struct cell){ .kind = CELL_TEXT }, safe ?: text);
	else
		put_cell(table, column, (struct cell){ .kind = CELL_NULL },
			 table->columns.at[column].missing ?: "-");
}

void table_put_format(struct table *table, size_t column, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	table_put_text(table, column, must(text));
}

void table_put_number(struct table *table, size_t index, double number)
{
	const struct column *column = &table->columns.at[index];
	char text[64] = "";

	if (!isfinite(number)) {
		table_put_text(table, index, NULL);
		return;
	}
	if (!prints_json(table) && column->in_bytes)
		TEXT_APPEND(text, "%s", bytes_text(number).text);
	else if (!prints_json(table))
		TEXT_APPEND(text, "%.*f%s", column->decimals, number, column->unit ?: "");
	put_cell(table, index, (struct cell){ .kind = CELL_NUMBER, .number = number }, text);
}

void table_put_json(struct table *table, size_t column, const char *json)
{
	put_cell(table, column, (struct cell){ .kind = CELL_JSON }, json);
}

void table_put_bool(struct table *table, size_t column, bool value)
{
	table_put_json(table, column, value ? "true" : "false");
}

static const struct cell *cell_at(const struct table *table, const struct table_row *row,
				  size_t column)
{
	return &table->cells.at[row->first_cell + column];
}

static const char *text_of(const struct table *table, const struct cell *cell)
{
	return cell->kind == CELL_BLANK ? "" : table->texts.at + cell->text;
}

struct sorting {
	const struct table *table;
	size_t columns[2];
};

static int compare_cells(const struct table *table, const struct cell *a, const struct cell *b)
{
	if (a->kind != b->kind)
		return (int)b->kind - (int)a->kind;
	if (a->kind == CELL_NUMBER)
		return COMPARE(b->number, a->number);
	return strcmp(text_of(table, a), text_of(table, b));
}

static int compare_rows(const void *a, const void *b, void *context)
{
	const struct sorting *sorting = context;
	const struct table *table = sorting->table;
	const struct table_row *x = a, *y = b;
	int order = 0;

	for (size_t i = 0; !order && i < ARRAY_SIZE(sorting->columns); i++)
		if (sorting->columns[i] != NO_COLUMN)
			order = compare_cells(table, cell_at(table, x, sorting->columns[i]),
					      cell_at(table, y, sorting->columns[i]));
	return order ?: COMPARE(x->id, y->id);
}

void table_sort(struct table *table, size_t first, size_t second)
{
	struct sorting sorting = { .table = table, .columns = { first, second } };

	if (table->rows.len)
		qsort_r(table->rows.at, table->rows.len, sizeof(*table->rows.at), compare_rows,
			&sorting);
}

static bool row_matches(const struct table *table, const struct table_row *row, const char *text)
{
	for (size_t i = 0; i < table->columns.len; i++) {
		const struct cell *cell = cell_at(table, row, i);

		if (table->columns.at[i].searched && cell->kind == CELL_TEXT &&
		    strcasestr(text_of(table, cell), text))
			return true;
	}
	return !*text;
}

void table_filter(struct table *table, const char *text)
{
	size_t kept = 0;

	vec_each(row, &table->rows)
		if (row_matches(table, row, text))
			table->rows.at[kept++] = *row;
	table->rows.len = kept;
}

void table_fit(struct table *table, size_t width)
{
	for (;;) {
		struct column *widest = NULL;
		size_t total = 0;

		vec_each(column, &table->columns) {
			if (!column->heading || !column->width)
				continue;
			total += column->width + table->gap;
			if (column->shrinks && column->width > (widest ? widest->width : NARROWEST))
				widest = column;
		}
		if (!widest || total <= width + table->gap)
			return;
		widest->width--;
	}
}

/* The number of bytes in the first COUNT characters. */
static size_t bytes_in(const char *text, size_t count)
{
	const char *at = text;

	for (; *at && count; count--)
		for (at++; (*at & 0xc0) == 0x80; at++)
			;
	return at - text;
}

/* Spaces are written only before text, so that no line ends in them. */
static void write_line(const struct table *table, const struct table_row *row, FILE *file)
{
	size_t pending_spaces = 0;

	for (size_t i = 0; i < table->columns.len; i++) {
		const struct column *column = &table->columns.at[i];
		const char *text = row ? text_of(table, cell_at(table, row, i)) : column->heading;
		size_t size, padding;

		if (!column->heading || (!column->width && !*text))
			continue;
		size = column->shrinks ? bytes_in(text, column->width) : strlen(text);
		padding = column->width - MIN(column->width, utf8_count(text));
		for (pending_spaces += column->right ? padding : 0; size && pending_spaces;
		     pending_spaces--)
			putc_unlocked(' ', file);
		fwrite_unlocked(text, 1, size, file);
		pending_spaces += (column->right ? 0 : padding) + table->gap;
	}
}

char *table_line(const struct table *table, const struct table_row *row)
{
	char *line;
	size_t size;
	FILE *file = must(open_memstream(&line, &size));

	write_line(table, row, file);
	fclose(file);
	return must(line);
}

static void write_object(const struct table *table, const struct table_row *row)
{
	struct json_writer *writer = &table->out->writer;

	json_write_object(writer);
	for (size_t i = 0; i < table->columns.len; i++) {
		const struct column *column = &table->columns.at[i];
		const struct cell *cell = cell_at(table, row, i);
		const char *text = text_of(table, cell);

		if (!column->key || cell->kind == CELL_BLANK)
			continue;
		json_write_key(writer, column->key);
		if (cell->kind == CELL_NUMBER)
			json_write_double(writer, cell->number, column->json_decimals);
		else if (cell->kind == CELL_JSON)
			json_write_raw(writer, text, strlen(text));
		else
			json_write_string(writer, cell->kind == CELL_TEXT ? text : NULL);
	}
	json_write_end(writer);
}

void table_print(struct table *table, const char *key)
{
	FILE *file = table->out->writer.file;

	out_array(table->out, key);
	if (!prints_json(table) && !table->no_heading) {
		write_line(table, NULL, file);
		putc_unlocked('\n', file);
	}
	vec_each(row, &table->rows) {
		if (prints_json(table)) {
			write_object(table, row);
		} else {
			write_line(table, row, file);
			putc_unlocked('\n', file);
		}
	}
	out_end(table->out);
	table->no_heading = true;
	table->rows.len = table->cells.len = table->texts.len = 0;
}

void table_done(struct table *table)
{
	vec_done(&table->columns);
	vec_done(&table->rows);
	vec_done(&table->cells);
	vec_done(&table->texts);
}
