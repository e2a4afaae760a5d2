#include "maps/entry_set.h"

#include <sys/param.h>

#include "base/log.h"
#include "kernel/cursor.h"
#include "kernel/entry.h"
#include "value/convert.h"

#define PROGRESS_STEP 4096

void table_init(struct table *table, const struct schema *schema, const struct map *destination,
		struct progress *progress)
{
	*table = (struct table){ schema, destination, progress,
				 .keys = { schema->key.size, schema->key.is_prefix } };
}

void table_free(struct table *table)
{
	keyset_free(&table->keys);
	vec_free(&table->values);
}

/* A trie takes 10.1.2.3/8 for 10.0.0.0/8. That is more often a mistyped length than it is meant. */
static void warn_of_spare_bits(struct table *table, const void *key)
{
	auto_free char *text = NULL;

	if (table->warned_of_spare_bits || !keyset_has_spare_bits(&table->keys, key))
		return;
	table->warned_of_spare_bits = true;
	text = schema_key_text(table->schema, key);
	log_warning(
		"the key %s has bits set beyond its prefix length; the trie ignores them, so it is the same entry as any other key with that prefix",
		text);
}

int table_add(struct table *table, const void *key, unsigned char **values, struct error *err)
{
	const struct map *map = table->destination;
	size_t span = table->schema->span, known = table->keys.count, index;
	int ret = map ? entry_check_key(map, key, err) : 0;

	if (ret)
		return ret;
	index = keyset_add(&table->keys, key);
	/* A snapshot's keys are as the kernel had them, so there only two of one prefix are a
	 * mistake. */
	if (!values || index < known)
		warn_of_spare_bits(table, key);
	if (values && index < known)
		warn_of_spare_bits(table, keyset_key(&table->keys, index));
	if (map && map->info.max_entries && table->keys.count > map->info.max_entries)
		return hint(err,
			    fail(err, -E2BIG, "more entries than fit: %s has room for %u",
				 map->name, map->info.max_entries),
			    "give fewer, or make the map larger");
	if (index % PROGRESS_STEP == 0)
		progress_tell(table->progress, "checking", table->keys.count, 0);
	if (values)
		*values = index == known ? vec_add_many(&table->values, span) :
					   memset(table_values(table, index), 0, span);
	return 0;
}

static bool layouts_agree(const struct layout *a, const struct layout *b)
{
	bool untyped = a->type->kind == KIND_BYTES || b->type->kind == KIND_BYTES;

	if (a->btf_hidden || b->btf_hidden)
		return false;
	return untyped ? a->size == b->size : types_equal(a->type, b->type);
}

bool schemas_agree(const struct schema *a, const struct schema *b)
{
	return a->n_cpus == b->n_cpus && layouts_agree(&a->key, &b->key) &&
	       layouts_agree(&a->value, &b->value);
}

int schemas_check(const struct schema *from, const struct schema *to, struct error *err)
{
	return convert_check(&from->key, &to->key, err) ?:
		       convert_check(&from->value, &to->value, err);
}

struct converter {
	const struct schema *from;
	struct patch key, value;
};

static void converter_free(struct converter *converter)
{
	patch_free(&converter->key);
	patch_free(&converter->value);
}

static int add_converted(struct table *table, struct converter *converter, const void *key,
			 const void *values, struct error *err)
{
	const struct schema *from = converter->from;
	unsigned char *room;
	int ret;

	patch_reset(&converter->key);
	ret = convert(&converter->key, &from->key, key, err);
	ret = ret ?: table_add(table, converter->key.bytes, &room, err);
	for (uint32_t cpu = 0; !ret && cpu < MAX(from->n_cpus, 1); cpu++) {
		patch_reset(&converter->value);
		ret = convert(&converter->value, &from->value,
			      schema_value(from, values, cpu).bytes, err);
		memcpy(room + cpu * table->schema->stride, converter->value.bytes,
		       table->schema->value.size);
	}
	if (ret) {
		auto_free char *text = schema_key_text(from, key);

		return within(err, ret, "key %s", text);
	}
	return 0;
}

int table_add_map(struct table *table, const struct typed_map *source, struct error *err)
{
	cleanup(converter_free) struct converter converter = { &source->schema };
	cleanup(cursor_close) struct cursor cursor = {};
	bool as_they_are = schemas_agree(table->schema, &source->schema);
	int ret = cursor_open(&cursor, &source->map, err);

	if (ret)
		return ret;
	if (source->schema.n_cpus != table->schema->n_cpus)
		return fail(err, -EINVAL, "%s has %u values in an entry, and the other side %u",
			    source->map.name, MAX(source->schema.n_cpus, 1),
			    MAX(table->schema->n_cpus, 1));
	ret = schemas_check(&source->schema, table->schema, err);
	if (ret)
		return ret;
	patch_init(&converter.key, &table->schema->key);
	patch_init(&converter.value, &table->schema->value);
	while ((ret = cursor_step(&cursor, err)) > 0) {
		for (uint32_t i = 0; i < cursor.batch.count; i++) {
			const void *key = cursor_key(&cursor, i),
				   *values = cursor_value(&cursor, i);
			unsigned char *room;

			ret = as_they_are ? table_add(table, key, &room, err) :
					    add_converted(table, &converter, key, values, err);
			if (ret)
				return ret;
			if (as_they_are)
				memcpy(room, values, source->schema.span);
		}
	}
	return ret;
}
