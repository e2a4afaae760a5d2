#include "value/schema.h"

#include <sys/param.h>

#include "value/layout_btf.h"
#include "value/readable.h"

void schema_finish(struct schema *schema)
{
	struct layout *key = &schema->key;

	schema->stride = schema->n_cpus ? roundup(schema->value.size, 8) : schema->value.size;
	schema->span = schema->stride * MAX(schema->n_cpus, 1);
	key->is_prefix = schema->map_type == BPF_MAP_TYPE_LPM_TRIE && key->size > sizeof(uint32_t);
}

/*
 * True if a single field covers the SIZE bytes at bit OFFSET, and is not a struct of smaller
 * fields.
 */
static bool one_field_covers(const struct type *type, uint64_t offset, uint32_t size)
{
	for (const struct field *field = type->fields; field < type->fields + type->n_fields;
	     field++)
		if (field->offset == offset && field->type->size == size &&
		    (!readable_has_fields(field->type) || one_field_covers(field->type, 0, size)))
			return true;
	return false;
}

/* An address may also be declared as four bytes, or as two halves of 64 bits. */
static bool is_split_address(const struct type *type, uint32_t size)
{
	uint32_t part = size == 4 ? 1 : 8;

	for (size_t i = 1; i < type->n_fields; i++)
		if (type->fields[i].type->size != part)
			return false;
	return type->n_fields == 1 + size / part;
}

/* A trie's key reads as a prefix only if what follows its length is one address. */
static void mark_prefix(struct layout *key)
{
	uint32_t size = key->size - sizeof(uint32_t);
	struct type *prefix;

	if (!key->is_prefix || key->btf_hidden ||
	    (key->type->n_fields && !one_field_covers(key->type, 32, size) &&
	     !is_split_address(key->type, size)))
		return;
	prefix = layout_copy_type(key, key->type);
	prefix->form = FORM_PREFIX;
	if (type_finish(prefix))
		layout_set_type(key, prefix);
}

/*
 * Returns true if the layout came from BTF. Otherwise the layout is plain bytes, or a 32-bit
 * integer if IS_NUMBER says that the kernel treats it as an index or an id.
 */
static bool make_layout(struct layout *layout, const struct btf *btf, uint32_t type_id,
			uint32_t size, bool is_number)
{
	if (btf && type_id && type_id < btf__type_cnt(btf))
		layout_from_btf(layout, btf, type_id);
	if (layout->type && layout->size == size)
		return true;
	layout_set_simple(layout, is_number && size == sizeof(uint32_t) ? KIND_INT : KIND_BYTES,
			  size);
	return false;
}

static void make_layouts(struct schema *schema, const struct map *map, const struct btf *btf,
			 uint32_t key_type, uint32_t value_type)
{
	schema->key_has_btf = make_layout(&schema->key, btf, key_type, map->info.key_size,
					  map_is(map, MAP_INDEXED));
	schema->value_has_btf = make_layout(&schema->value, btf, value_type, map->info.value_size,
					    map_is(map, MAP_OF_PROGS | MAP_OF_MAPS));
	schema_finish(schema);
	mark_prefix(&schema->key);
}

int schema_from_map(struct schema *schema, const struct map *map, struct error *err)
{
	const struct bpf_map_info *info = &map->info;
	uint32_t value_type = info->btf_vmlinux_value_type_id ?: info->btf_value_type_id;
	bool in_vmlinux = info->btf_vmlinux_value_type_id && !info->btf_id;
	auto_btf struct btf *btf = in_vmlinux ? btf__load_vmlinux_btf() :
				   value_type ? btf_by_id(info->btf_id) :
						NULL;

	if (!btf && value_type && errno != EPERM)
		return fail_sys(err, -errno, "cannot read the BTF of %s", map->name);
	schema->map_type = info->type;
	schema->n_cpus = map->n_cpus;
	schema->key.btf_hidden = !btf && info->btf_key_type_id && !map_is(map, MAP_INDEXED);
	schema->value.btf_hidden = !btf && value_type;
	make_layouts(schema, map, btf, info->btf_key_type_id, value_type);
	return 0;
}

int schema_set_types(struct schema *schema, const struct map *map, const struct btf *btf,
		     uint32_t key_type, uint32_t value_type, struct error *err)
{
	const struct bpf_map_info *info = &map->info;

	schema_done(schema);
	schema->key = schema->value = (struct layout){};
	make_layouts(schema, map, btf, key_type, value_type);
	if ((key_type && !schema->key_has_btf) || (value_type && !schema->value_has_btf))
		return fail(
			err, -EINVAL,
			"%s has keys of %u bytes and values of %u, and those types have %lld and %lld",
			map->name, info->key_size, info->value_size,
			key_type ? (long long)btf__resolve_size(btf, key_type) : info->key_size,
			value_type ? (long long)btf__resolve_size(btf, value_type) :
				     info->value_size);
	return 0;
}

struct schema schema_borrow(const struct schema *model)
{
	struct schema schema = *model;

	schema.key = layout_borrow(&model->key);
	schema.value = layout_borrow(&model->value);
	return schema;
}

void schema_done(struct schema *schema)
{
	layout_done(&schema->key);
	layout_done(&schema->value);
}

void schema_put_each_cpu(struct json_writer *writer, const struct schema *schema,
			 const void *values, void (*put)(void *context, const struct datum *value),
			 void *context)
{
	json_write_array(writer);
	for (uint32_t cpu = 0; cpu < schema->n_cpus; cpu++) {
		struct datum value = schema_value(schema, values, cpu);

		json_write_object(writer);
		json_write_u64(JSON_KEY(writer, "cpu"), cpu);
		JSON_KEY(writer, "value");
		put(context, &value);
		json_write_end(writer);
	}
	json_write_end(writer);
}

static void put_readable(void *writer, const struct datum *value)
{
	readable_put(writer, value);
}

void schema_put_values(struct json_writer *writer, const struct schema *schema, const void *values)
{
	if (schema->n_cpus)
		schema_put_each_cpu(writer, schema, values, put_readable, writer);
	else
		readable_put(writer, &(struct datum){ .layout = &schema->value, .bytes = values });
}

void schema_put_entry(struct json_writer *writer, const struct schema *schema, const void *key,
		      const void *values)
{
	if (schema->key.size)
		readable_put(JSON_KEY(writer, "key"),
			     &(struct datum){ .layout = &schema->key, .bytes = key });
	schema_put_values(schema->n_cpus ? JSON_KEY(writer, "values") : JSON_KEY(writer, "value"),
			  schema, values);
}

char *schema_key_text(const struct schema *schema, const void *key)
{
	char *text;
	size_t size;
	struct json_writer writer = { .file = must(open_memstream(&text, &size)) };

	readable_put(&writer, &(struct datum){ .layout = &schema->key, .bytes = key });
	fclose(writer.file);
	return text;
}

char *schema_values_text(const struct schema *schema, const void *values)
{
	char *text;
	size_t size;
	struct json_writer writer = { .file = must(open_memstream(&text, &size)) };

	schema_put_values(&writer, schema, values);
	fclose(writer.file);
	return text;
}
