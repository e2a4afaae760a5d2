#include "maps/difference.h"

#include "value/readable.h"

static void put_side(struct out *out, const struct schema *schema, const char *name,
		     const char *lead, char sign, const void *key, const void *values)
{
	struct json_writer *writer = &out->writer;

	if (out->json && values) {
		schema_put_values(json_write_key(writer, name), schema, values);
	} else if (out->json) {
		json_write_null(json_write_key(writer, name));
	} else if (values) {
		auto_free char *text = schema_key_text(schema, key);

		out_text(out, "%s%s%c %s  ", lead, *lead ? " " : "", sign, text);
		schema_put_values(writer, schema, values);
		json_write_newline(writer);
	}
}

void out_difference(struct out *out, const struct schema *schema, const char *lead, const void *key,
		    const void *old, const void *new)
{
	if (out->json)
		readable_put(json_write_key(&out->writer, "key"),
			     &(struct datum){ .layout = &schema->key, .bytes = key });
	put_side(out, schema, "old", lead, '-', key, old);
	put_side(out, schema, "new", lead, '+', key, new);
}
