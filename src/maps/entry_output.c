#include "maps/entry_output.h"

#include "value/formatted.h"
#include "value/readable.h"

/* bpftool's thresholds: beyond these a key or value starts on a line of its own. */
#define LONG_PART 16
#define LONG_ENTRY 24

enum entry_style entry_style(const struct out *out, bool has_btf)
{
	if (out->human)
		return out->json ? STYLE_READABLE : STYLE_TABLE;
	return out->json ? STYLE_JSON : has_btf ? STYLE_FORMATTED : STYLE_HEX;
}

struct json_writer *entry_style_writer(struct out *out, enum entry_style style)
{
	out->writer.pretty |= style == STYLE_FORMATTED;
	return style == STYLE_HEX || style == STYLE_TABLE ? NULL : &out->writer;
}

int entry_output_open(struct entry_output *entries, struct out *out, enum entry_style style,
		      const struct schema *schema, bool sum, struct error *err)
{
	*entries = (struct entry_output){ .out = out,
					  .style = style,
					  .schema = schema,
					  .writer = entry_style_writer(out, style) };
	if (sum && schema->n_cpus) {
		entries->total = xcalloc(1, schema->value.size);
		if (!schema->value_has_btf &&
		    (!is_integer_size(schema->value.size) || schema->value.size > 8))
			return hint(
				err,
				fail(err, -EINVAL,
				     "without BTF, values of %u bytes cannot be added up",
				     schema->value.size),
				"leave out 'sum', or declare the map with __type(value, ...) and compile with -g");
		if (!schema->value_has_btf)
			layout_set_simple(&entries->untyped_total, KIND_INT, schema->value.size);
	}
	if (style == STYLE_TABLE)
		entry_table_open(&entries->table, out, schema, schema->n_cpus && !sum);
	return 0;
}

void out_hex(struct out *out, const void *data, size_t size)
{
	static const char digits[] = "0123456789abcdef";
	const unsigned char *bytes = data;
	FILE *file = out->writer.file;

	for (size_t i = 0; i < size; i++) {
		if (i % 16 == 8)
			putc_unlocked(' ', file);
		if (i)
			putc_unlocked(i % 16 ? ' ' : '\n', file);
		putc_unlocked(digits[bytes[i] >> 4], file);
		putc_unlocked(digits[bytes[i] & 15], file);
	}
}

/* Prints the key, and the label of a value of SIZE characters or bytes. */
static void put_hex_key(struct entry_output *entries, const void *key, size_t size)
{
	size_t key_size = entries->schema->key.size;
	bool own_lines = key_size > LONG_PART || size > LONG_PART;
	FILE *file = entries->out->writer.file;

	if (key_size) {
		fputs_unlocked(own_lines ? "key:\n" : "key: ", file);
		out_hex(entries->out, key, key_size);
		fputs_unlocked(own_lines || key_size + size > LONG_ENTRY ? "\n" : "  ", file);
	}
	fputs_unlocked(own_lines ? "value:\n" : "value: ", file);
}

/* A total that is too large for the value's own size takes twice as many bytes. */
static const void *bytes_of(const struct datum *value, u128 *wide, size_t *size)
{
	struct field all = whole(value->layout->type);

	*size = value->layout->size;
	if (!value->overflows)
		return value->bytes;
	if (all.type->kind != KIND_INT || *size == sizeof(*wide))
		return NULL;
	*wide = datum_integer(value, &all);
	*size *= 2;
	return wide;
}

static void put_hex_entry(struct entry_output *entries, const void *key, const void *values,
			  const struct datum *value)
{
	const struct schema *schema = entries->schema;
	struct out *out = entries->out;
	size_t size;
	u128 wide;

	if (value) {
		const void *bytes = bytes_of(value, &wide, &size);

		put_hex_key(entries, key, size);
		out_hex(out, bytes, bytes ? size : 0);
		out_text(out, "%s\n", bytes ? "" : "<too large>");
		return;
	}
	out_key(out, schema, NULL, "key", key);
	for (uint32_t cpu = 0; cpu < schema->n_cpus; cpu++) {
		out_text(out, "value (CPU %02u):%c", cpu,
			 schema->value.size > LONG_PART ? '\n' : ' ');
		out_hex(out, schema_value(schema, values, cpu).bytes, schema->value.size);
		out_text(out, "\n");
	}
}

static void put_raw(void *context, const struct datum *datum)
{
	struct entry_output *entries = context;
	size_t size;
	u128 wide;
	const void *bytes = bytes_of(datum, &wide, &size);

	if (bytes)
		json_write_hex_bytes(entries->writer, bytes, size);
	else
		json_write_null(entries->writer);
}

static void put_formatted(void *context, const struct datum *datum)
{
	struct entry_output *entries = context;
	struct field all = whole(datum->layout->type);

	formatted_put(entries->writer, datum, &all, entries->style == STYLE_FORMATTED);
}

static void put_readable(void *context, const struct datum *datum)
{
	struct entry_output *entries = context;

	readable_put(entries->writer, datum);
}

/* If VALUE is NULL, each CPU's value is printed. If KEY is NULL, the key is omitted. */
static void put_members(struct entry_output *entries, const void *key, const void *values,
			const struct datum *value, void (*put)(void *, const struct datum *))
{
	const struct schema *schema = entries->schema;
	struct json_writer *writer = entries->writer;

	if (key) {
		JSON_KEY(writer, "key");
		put(entries, &(struct datum){ .layout = &schema->key, .bytes = key });
	}
	if (value) {
		JSON_KEY(writer, "value");
		put(entries, value);
		return;
	}
	schema_put_each_cpu(JSON_KEY(writer, "values"), schema, values, put, entries);
}

static void put_table_rows(struct entry_output *entries, const void *key, const void *values,
			   const struct datum *value)
{
	for (uint32_t cpu = 0; cpu < (value ? 1 : entries->schema->n_cpus); cpu++) {
		struct datum one = schema_value(entries->schema, values, cpu);

		entry_table_row(&entries->table, key, cpu, value ?: &one);
	}
}

void entry_output_start(struct entry_output *entries, const void *key, const void *values)
{
	const struct schema *schema = entries->schema;
	const void *typed_key = schema->key_has_btf ? key : NULL;
	struct datum one = schema_value(schema, values, 0);
	const struct datum *value = schema->n_cpus && !entries->total ? NULL : &one;

	/* What the table takes for an address or for text must not be added up. */
	if (entries->style == STYLE_TABLE)
		one.layout = &entries->table.schema.value;
	if (entries->total)
		one = datum_sum(schema->value_has_btf ? one.layout : &entries->untyped_total,
				values, schema->n_cpus, schema->stride, entries->total);
	entries->count++;
	if (entries->writer)
		json_write_object(entries->writer);
	switch (entries->style) {
	case STYLE_HEX:
		put_hex_entry(entries, key, values, value);
		break;
	case STYLE_FORMATTED:
		put_members(entries, schema->value_has_btf ? typed_key : key, values, value,
			    put_formatted);
		break;
	case STYLE_JSON:
		put_members(entries, key, values, value, put_raw);
		if (!schema->value_has_btf)
			break;
		json_write_object(JSON_KEY(entries->writer, "formatted"));
		put_members(entries, typed_key, values, value, put_formatted);
		json_write_end(entries->writer);
		break;
	case STYLE_READABLE:
		put_members(entries, schema->key.size ? key : NULL, values, value, put_readable);
		break;
	case STYLE_TABLE:
		put_table_rows(entries, key, values, value);
		break;
	}
}

void entry_output_end(struct entry_output *entries)
{
	if (entries->writer)
		json_write_end(entries->writer);
}

void entry_output_unreadable(struct entry_output *entries, const void *key, int cause)
{
	const char *text = strerror(-cause);
	struct json_writer *writer = entries->writer;

	if (entries->style == STYLE_HEX) {
		text = cause == -ENOENT ? "<no entry>" : text;
		put_hex_key(entries, key, strlen(text));
		out_text(entries->out, "%s\n", text);
		return;
	}
	json_write_object(writer);
	json_write_hex_bytes(JSON_KEY(writer, "key"), key, entries->schema->key.size);
	json_write_object(JSON_KEY(writer, "value"));
	json_write_string(JSON_KEY(writer, "error"), text);
	json_write_end(writer);
	json_write_end(writer);
}

void entry_output_close(struct entry_output *entries)
{
	entry_table_close(&entries->table);
	layout_done(&entries->untyped_total);
	free(take_ptr(entries->total));
}

void out_key(struct out *out, const struct schema *schema, const char *name, const char *label,
	     const void *key)
{
	if (out->json && !key) {
		json_write_null(json_write_key(&out->writer, name));
	} else if (out->json && out->human) {
		readable_put(json_write_key(&out->writer, name),
			     &(struct datum){ .layout = &schema->key, .bytes = key });
	} else if (out->json) {
		json_write_hex_bytes(json_write_key(&out->writer, name), key, schema->key.size);
	} else if (!key || out->human) {
		auto_free char *text = key ? schema_key_text(schema, key) : NULL;

		out_text(out, "%s: %s\n", label, text ?: "None");
	} else {
		out_text(out, "%s:\n", label);
		out_hex(out, key, schema->key.size);
		out_text(out, "\n");
	}
}
