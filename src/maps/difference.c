#include "maps/difference.h"

#include "value/readable.h"

static void put_side(struct out *out, const struct schema *schema, const char *name, char sign,
		     const void *key, const void *values)
{
	struct jw *jw = &out->jw;

	if (out->json && values) {
		schema_put_values(jw_key(jw, name), schema, values);
	} else if (out->json) {
		jw_null(jw_key(jw, name));
	} else if (values) {
		auto_free char *text = schema_key_text(schema, key);

		out_text(out, "%c %s  ", sign, text);
		schema_put_values(jw, schema, values);
		jw_newline(jw);
	}
}

void out_difference(struct out *out, const struct schema *schema, const void *key, const void *old,
		    const void *new)
{
	out_object(out, NULL);
	if (out->json)
		readable_put(jw_key(&out->jw, "key"), &(struct datum){ &schema->key, key });
	put_side(out, schema, "old", '-', key, old);
	put_side(out, schema, "new", '+', key, new);
	out_end(out);
}
