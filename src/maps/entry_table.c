#include "maps/entry_table.h"

#include "base/text.h"
#include "value/forms.h"
#include "value/literal.h"
#include "value/readable.h"

enum part {
	HEADINGS,
	CELLS,
	ROWS, /* each field with its name, on a row of its own */
};

static void add_column(struct entry_table *table, const char *name)
{
	char *heading = text_safe(name);

	strings_add(&table->headings, heading);
	table_add_column(&table->rows, &(struct column){ .heading = heading });
}

static void start_row(struct entry_table *table)
{
	table_add_row(&table->rows, 0);
	table->column = 0;
}

static void put_text(struct entry_table *table, const char *text)
{
	table_put_text(&table->rows, table->column++, text);
}

static void put_hex_words(struct entry_table *table, const char *lead, const unsigned char *bytes,
			  size_t size)
{
	fseek(table->cell.file, 0, SEEK_SET);
	fputs(lead, table->cell.file);
	for (size_t i = 0; i < size; i++)
		fprintf(table->cell.file, " %02x", bytes[i]);
	fflush(table->cell.file);
	table->text[table->size] = '\0';
	put_text(table, table->text);
}

/* True if this text, without its quotes, would be read back as something else. */
static bool needs_quotes(const struct type *type, const char *text, size_t length)
{
	struct token token = { .text = text, .length = length };
	struct address address;

	return strchr("0123456789+-.[{", *text) || parse_address(&token, &address) ||
	       (!type->element->is_char && memchr(text, ':', length));
}

/* A cell shows the value as the user would type it. A string is quoted only if necessary. */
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
	       (field->type->form != FORM_TEXT ||
		!needs_quotes(field->type, table->text + 1, table->size - 2));
	table->text[table->size - bare] = '\0';
	put_text(table, table->text + bare);
}

static const struct field *address_at(const struct type *type, uint64_t offset, uint32_t size)
{
	for (const struct field *field = type->fields; field < type->fields + type->n_fields;
	     field++)
		if (field->offset == offset && field->type->size == size &&
		    field->type->form == FORM_ADDRESS)
			return field;
	return NULL;
}

/*
 * True for the members of a union of IPv4 and IPv6 that are not in use. It holds IPv4 if all but
 * its first four bytes are zero.
 */
static bool is_unused(const struct datum *datum, const struct field *outer,
		      const struct field *member)
{
	const struct type *type = outer->type;

	for (const struct field *wide = type->fields; wide < type->fields + type->n_fields;
	     wide++) {
		if (wide->type->form != FORM_ADDRESS || wide->type->size != 16 ||
		    member->offset - wide->offset >= field_width(wide) ||
		    !address_at(type, wide->offset, 4))
			continue;
		return bytes_are_zero(datum->bytes + (outer->offset + wide->offset) / 8 + 4, 12) ?
			       member->type->size == 16 :
			       member != wide;
	}
	return false;
}

static void put_fields(struct entry_table *table, enum part part, const struct datum *datum,
		       const struct field *field, const char *path, bool unused)
{
	const struct type *type = field->type;

	for (size_t i = 0; readable_has_fields(type) && i < type->n_fields; i++) {
		struct field inner = field_in(field, &type->fields[i]);
		auto_free char *name = part == CELLS ? NULL :
						       xasprintf("%s%s%s", path ?: "",
								 path ? "." : "", inner.name);

		put_fields(table, part, datum, &inner, name,
			   unused ||
				   (part != HEADINGS && is_unused(datum, field, &type->fields[i])));
	}
	if (readable_has_fields(type))
		return;
	if (part == HEADINGS) {
		add_column(table, path ?: field->name);
		return;
	}
	if (part == ROWS) {
		start_row(table);
		put_text(table, path ?: field->name);
	}
	if (unused)
		put_text(table, NULL);
	else
		put_cell(table, datum, field);
}

static void put_side(struct entry_table *table, enum part part, const struct datum *datum,
		     const char *name)
{
	struct field all = whole(datum->layout->type);

	all.name = name;
	if (datum->layout->size)
		put_fields(table, part, datum, &all, NULL, false);
}

void entry_table_open(struct entry_table *table, struct out *out, const struct schema *stated,
		      bool by_cpu)
{
	const struct schema *schema = &table->schema;

	*table = (struct entry_table){ .schema = schema_borrow(stated), .by_cpu = by_cpu };
	schema_guess_forms(&table->schema);
	table_init(&table->rows, out, NULL, 0);
	table->rows.streams = true;
	table->cell.file = must(open_memstream(&table->text, &table->size));
	if (schema->value.type->section) {
		add_column(table, "variable");
		add_column(table, "value");
	} else {
		put_side(table, HEADINGS, &(struct datum){ .layout = &schema->key }, "key");
		if (by_cpu)
			add_column(table, "cpu");
		put_side(table, HEADINGS, &(struct datum){ .layout = &schema->value }, "value");
	}
	/* Two unnamed columns, for the exact bytes of the key and of the value. */
	add_column(table, "");
	add_column(table, "");
}

void entry_table_row(struct entry_table *table, const void *key, uint32_t cpu,
		     const struct datum *stated)
{
	const struct layout *key_layout = &table->schema.key;
	struct datum guessed = *stated;
	const struct datum *value = &guessed;
	char number[16] = "";

	if (stated->layout->type->n_fields)
		guessed.layout = &table->schema.value;
	if (value->layout->type->section) {
		put_side(table, ROWS, value, "value");
		return;
	}
	start_row(table);
	put_side(table, CELLS, &(struct datum){ .layout = key_layout, .bytes = key }, "key");
	TEXT_APPEND(number, "%u", cpu);
	if (table->by_cpu)
		put_text(table, number);
	put_side(table, CELLS, value, "value");
	/* Two keys that differ only in their padding would look the same. */
	if (key_layout->size && !readable_is_exact(key_layout, key))
		put_hex_words(table, "# exactly: key hex", key, key_layout->size);
	if (!value->n_parts && !readable_is_exact(value->layout, value->bytes))
		put_hex_words(table, "# exactly: value hex", value->bytes, value->layout->size);
}

void entry_table_close(struct entry_table *table)
{
	if (table->rows.out)
		table_print(&table->rows, NULL);
	table_done(&table->rows);
	strings_done(&table->headings);
	schema_done(&table->schema);
	if (table->cell.file)
		fclose(take_ptr(table->cell.file));
	free(take_ptr(table->text));
}
