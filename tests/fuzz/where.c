/* A condition of "where", and "as" for the text before a newline, on a value with every kind of
 * field. */
#include "tests/fuzz/fuzz.h"

#include "value/forms.h"
#include "value/layout_btf.h"
#include "value/where.h"

static const struct schema *every_kind(void)
{
	static struct schema schema = { .n_cpus = 2 };
	auto_btf struct btf *btf = NULL;

	if (schema.span)
		return &schema;
	btf = must(btf__parse_elf(must(getenv("TYPES")), NULL));
	layout_from_btf(&schema.key, btf, btf__find_by_name_kind(btf, "reals", BTF_KIND_STRUCT));
	layout_from_btf(&schema.value, btf, btf__find_by_name(btf, "every_kind"));
	schema_finish(&schema);
	return &schema;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup(schema_done) struct schema schema = schema_borrow(every_kind());
	auto_free unsigned char *values = xcalloc(1, schema.span);
	auto_free char *text = fuzz_text(data, size);
	cleanup(where_done) struct where where = {};
	struct json_writer writer = { .file = fuzz_sink() };
	char *condition = text, *newline;
	struct error err;

	for (; (newline = strchr(condition, '\n')); condition = newline + 1) {
		*newline = '\0';
		schema_give_form(&schema, condition, newline - condition,
				 (newline - text) % (AS_TEXT + 1), &err);
	}
	fuzz_assert(schema.value.size == every_kind()->value.size);
	memcpy(values, data, size < schema.span ? size : schema.span);
	schema_guess_forms(&schema);
	schema_put_values(&writer, &schema, values);
	if (where_parse(&where, &schema, condition, &err))
		fuzz_assert(err.usage && strchr(err.detail, '^'));
	else
		where_holds(&where, values, values);
	return 0;
}
