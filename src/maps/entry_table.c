#include "maps/entry_table.h"

#include <ctype.h>

#include "base/text.h"
#include "value/readable.h"

enum part {
	HEADINGS,
	CELLS,
	ROWS, /* each field with its name, on a row of its own */
};

static void put_label(struct entry_table *table, const char *name)
{
	fseek(table->cell.file, 0, SEEK_SET);
	text_put_safely(table->cell.file, name, "");
	fflush(table->cell.file);
	grid_cell(&table->grid, table->text, table->size);
}

static void put_hex_words(struct entry_table *table, const char *lead, const unsigned char *bytes,
			  size_t size)
{
	fseek(table->cell.file, 0, SEEK_SET);
	fputs(lead, table->cell.file);
	for (size_t i = 0; i < size; i++)
		fprintf(table->cell.file, " %02x", bytes[i]);
	fflush(table->cell.file);
	grid_cell(&table->grid, table->text, table->size);
}

/* A cell is the word that would give its value: a string keeps its quotes only if it needs them. */
static void put_cell(struct entry_table *table, const struct datum *datum,
		     const struct field *field)
{
	bool bare;

	if (field->type->kind == KIND_BYTES && field->type->form == FORM_PLAIN) {
		put_hex_words(table, "hex", datum->bytes + field->offset / 8, field->type->size);
		return;
	}
	fseek(table->cell.file, 0, SEEK_SET);
	table->cell.after_value = false;
	readable_put_field(&table->cell, datum, field);
	fflush(table->cell.file);
	bare = *table->text == '"' && table->size > 2 && !memchr(table->text, ' ', table->size) &&
	       !memchr(table->text, '\\', table->size) &&
	       (field->type->form != FORM_TEXT || !isdigit((unsigned char)table->text[1]));
	grid_cell(&table->grid, table->text + bare, table->size - 2 * bare);
}

static void put_fields(struct entry_table *table, enum part part, const struct datum *datum,
		       const struct field *field, const char *path)
{
	const struct type *type = field->type;

	for (size_t i = 0; readable_has_fields(type) && i < type->n_fields; i++) {
		struct field inner = field_in(field, &type->fields[i]);
		auto_free char *name = part == CELLS ? NULL :
						       xasprintf("%s%s%s", path ?: "",
								 path ? "." : "", inner.name);

		put_fields(table, part, datum, &inner, name);
	}
	if (readable_has_fields(type))
		return;
	if (part != CELLS)
		put_label(table, path ?: field->name);
	if (part != HEADINGS)
		put_cell(table, datum, field);
	if (part == ROWS)
		grid_end_row(&table->grid);
}

static void put_side(struct entry_table *table, enum part part, const struct datum *datum,
		     const char *name)
{
	struct field all = whole(datum->layout->type);

	all.name = name;
	if (datum->layout->size)
		put_fields(table, part, datum, &all, NULL);
}

void entry_table_open(struct entry_table *table, struct out *out, const struct schema *schema,
		      bool by_cpu)
{
	*table = (struct entry_table){ .grid = { .out = out }, .schema = schema, .by_cpu = by_cpu };
	table->cell.file = must(open_memstream(&table->text, &table->size));
	if (schema->value.type->section) {
		put_label(table, "variable");
		put_label(table, "value");
	} else {
		put_side(table, HEADINGS, &(struct datum){ .layout = &schema->key }, "key");
		if (by_cpu)
			put_label(table, "cpu");
		put_side(table, HEADINGS, &(struct datum){ .layout = &schema->value }, "value");
	}
	grid_end_row(&table->grid);
}

void entry_table_row(struct entry_table *table, const void *key, uint32_t cpu,
		     const struct datum *value)
{
	const struct layout *key_layout = &table->schema->key;
	char number[16] = "";

	if (value->layout->type->section) {
		put_side(table, ROWS, value, "value");
		return;
	}
	put_side(table, CELLS, &(struct datum){ .layout = key_layout, .bytes = key }, "key");
	TEXT_APPEND(number, "%u", cpu);
	if (table->by_cpu)
		put_label(table, number);
	put_side(table, CELLS, value, "value");
	/* Two keys that differ only in their padding would look the same. */
	if (key_layout->size && !readable_is_exact(key_layout, key, false))
		put_hex_words(table, "# exactly: key hex", key, key_layout->size);
	if (!value->n_parts && !readable_is_exact(value->layout, value->bytes, false))
		put_hex_words(table, "# exactly: value hex", value->bytes, value->layout->size);
	grid_end_row(&table->grid);
}

void entry_table_close(struct entry_table *table)
{
	grid_end(&table->grid);
	if (table->cell.file)
		fclose(take_ptr(table->cell.file));
	free(take_ptr(table->text));
}
