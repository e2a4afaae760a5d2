#include "maps/entry_set.h"

#include <sys/param.h>

#include "base/log.h"
#include "kernel/cursor.h"
#include "kernel/entry.h"

#define PROGRESS_STEP 4096
#define CHUNK_BYTES (128 << 10)

void entry_set_init(struct entry_set *entries, const struct schema *schema,
		    const struct map *destination, struct progress *progress)
{
	*entries = (struct entry_set){ .schema = schema,
				       .destination = destination,
				       .progress = progress,
				       .keys = { .key_size = schema->key.size,
						 .prefixes = schema->key.is_prefix } };
}

void entry_set_done(struct entry_set *entries)
{
	keyset_done(&entries->keys);
	vec_done(&entries->values);
}

/*
 * An LPM trie treats 10.1.2.3/8 as 10.0.0.0/8. Such a key usually has a mistyped prefix length, so
 * warn about it.
 */
static void warn_of_spare_bits(struct entry_set *entries, const void *key)
{
	auto_free char *text = NULL;

	if (entries->warned_of_spare_bits || !keyset_has_spare_bits(&entries->keys, key))
		return;
	entries->warned_of_spare_bits = true;
	text = schema_key_text(entries->schema, key);
	log_warning(
		"the key %s has bits set beyond its prefix length; the trie ignores them, so it is the same entry as any other key with that prefix",
		text);
}

static int fail_merged_keys(const struct entry_set *entries, const void *key, struct error *err)
{
	auto_free char *text = schema_key_text(entries->schema, key);

	return hint(err,
		    fail(err, -EEXIST,
			 "in the new layout, two entries have the key %s, so one would be lost",
			 text),
		    "choose the entries to keep first, as with 'map save ... where'");
}

int entry_set_add(struct entry_set *entries, const void *key, unsigned char **values,
		  struct error *err)
{
	const struct map *map = entries->destination;
	size_t span = entries->schema->span, known, index;
	int ret = map ? entry_check_key(map, key, err) : 0;

	if (ret)
		return ret;
	if (entries->consume && entries->values.len + entries->keys.keys.len >= CHUNK_BYTES) {
		entries->consume(entries->context, entries);
		entry_set_done(entries);
	}
	known = entries->keys.count;
	index = keyset_add(&entries->keys, key);
	if (index < known && entries->keys_are_converted)
		return fail_merged_keys(entries, key, err);
	/*
	 * Keys with values, as in a snapshot, came from the kernel. For those, warn only if two
	 * keys have the same prefix.
	 */
	if (!values || index < known)
		warn_of_spare_bits(entries, key);
	if (values && index < known)
		warn_of_spare_bits(entries, keyset_key(&entries->keys, index));
	if (map && map->info.max_entries && entries->keys.count > map->info.max_entries)
		return hint(err,
			    fail(err, -E2BIG, "more entries than fit: %s has room for %u",
				 map->name, map->info.max_entries),
			    "give fewer, or make the map larger");
	if (index % PROGRESS_STEP == 0)
		progress_update(entries->progress, "checking", entries->keys.count, 0);
	if (values)
		*values = index == known ? vec_add_many(&entries->values, span) :
					   memset(entry_set_values(entries, index), 0, span);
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

struct converter {
	const struct schema *from;
	struct reshape reshape;
	struct patch key, value;
};

static void converter_done(struct converter *converter)
{
	reshape_done(&converter->reshape);
	patch_done(&converter->key);
	patch_done(&converter->value);
}

static int add_converted(struct entry_set *entries, struct converter *converter, const void *key,
			 const void *values, struct error *err)
{
	const struct schema *from = converter->from;
	unsigned char *room;
	int ret;

	patch_reset(&converter->key);
	ret = reshape_convert(&converter->reshape, true, &converter->key, key, err);
	ret = ret ?: entry_set_add(entries, converter->key.bytes, &room, err);
	for (uint32_t cpu = 0; !ret && cpu < MAX(from->n_cpus, 1); cpu++) {
		patch_reset(&converter->value);
		ret = reshape_convert(&converter->reshape, false, &converter->value,
				      schema_value(from, values, cpu).bytes, err);
		memcpy(room + cpu * entries->schema->stride, converter->value.bytes,
		       entries->schema->value.size);
	}
	if (ret) {
		auto_free char *text = schema_key_text(from, key);

		return within(err, ret, "key %s", text);
	}
	return 0;
}

int entry_set_add_map(struct entry_set *entries, const struct typed_map *source, struct error *err)
{
	cleanup(converter_done) struct converter converter = { .from = &source->schema };
	cleanup(cursor_close) struct cursor cursor = {};
	bool as_they_are = !entries->edits && schemas_agree(entries->schema, &source->schema);
	int ret = cursor_open(&cursor, &source->map, err);

	if (ret)
		return ret;
	if (source->schema.n_cpus != entries->schema->n_cpus)
		return fail(err, -EINVAL, "%s has %u values in an entry, and the other side %u",
			    source->map.name, MAX(source->schema.n_cpus, 1),
			    MAX(entries->schema->n_cpus, 1));
	ret = reshape_init(&converter.reshape, &source->schema, entries->schema, entries->edits,
			   err);
	if (ret)
		return ret;
	entries->keys_are_converted = converter.reshape.changes_key ||
				      !layouts_agree(&source->schema.key, &entries->schema->key);
	patch_init(&converter.key, &entries->schema->key);
	patch_init(&converter.value, &entries->schema->value);
	while ((ret = cursor_step(&cursor, err)) > 0) {
		for (uint32_t i = 0; i < cursor.batch.count; i++) {
			const void *key = cursor_key(&cursor, i),
				   *values = cursor_value(&cursor, i);
			unsigned char *room;

			ret = as_they_are ? entry_set_add(entries, key, &room, err) :
					    add_converted(entries, &converter, key, values, err);
			if (ret)
				return ret;
			if (as_they_are)
				memcpy(room, values, source->schema.span);
		}
	}
	return ret;
}
