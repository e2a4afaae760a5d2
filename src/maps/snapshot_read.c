/* Reading a snapshot, or anything else that has an entry in each JSON object. */
#include <sys/param.h>

#include "base/number.h"
#include "base/text.h"
#include "maps/snapshot.h"
#include "maps/store.h"
#include "perf/cpus.h"
#include "value/convert.h"
#include "value/layout_json.h"

/*
 * How the first entry of a plain dump starts. That is often valid JSON, but not the readable form.
 */
#define PLAIN_DUMP_START "{\n        \""

/* A key or a value, on its way from the snapshot's layout to the table's. */
struct side {
	struct patch now;
	struct patch then; /* has a layout only where the snapshot's is another */
};

struct reader {
	const struct schema *schema;
	struct side key, value;
	struct bytes raw;
	unsigned char *values;
	bool ended;
};

static int read_header(struct snapshot *snapshot, struct json_object *header, struct error *err)
{
	const char *type_name = json_member_text(header, "type");
	struct schema *schema = &snapshot->schema;
	int type = map_type_by_name(type_name);
	uint64_t cpus = 0;
	int ret = json_check_version(header, SNAPSHOT_VERSION, err);

	if (ret)
		return ret;
	if (type < 0)
		return fail(err, -EINVAL, "the header has an unknown map type, '%.80s'", type_name);
	if (json_object_object_get(header, "cpus") &&
	    !json_member_u64(header, "cpus", MAX_CPUS, &cpus))
		return fail(err, -EINVAL, "the header's number of CPUs is damaged");
	ret = layout_from_json(&schema->key, json_object_object_get(header, "key_type"), err);
	ret = ret   ?:
		      layout_from_json(&schema->value, json_object_object_get(header, "value_type"),
				       err);
	if (ret)
		return ret;
	schema->map_type = type;
	schema->n_cpus = cpus;
	schema_finish(schema);
	snapshot->has_header = true;
	return 0;
}

int snapshot_open(struct snapshot *snapshot, const char *path, struct error *err)
{
	cleanup(json_object_putp) struct json_object *first = NULL;
	struct source *source = &snapshot->source;
	struct json_tokener *tokener;
	int ret = source_open(source, path, err);

	ret = ret ?: source_object(source, &snapshot->pending, &snapshot->pending_size, err);
	if (ret < 0)
		return ret;
	/* With "replace", an empty file from a failed download would empty the map. */
	if (!ret && !source->had_array)
		return hint(
			err,
			fail(err, -EINVAL, "%s is empty: it may have been cut short", source->name),
			"'map save' writes a snapshot, and 'map clear' empties a map");
	if (!ret ||
	    !memmem(snapshot->pending, snapshot->pending_size, "\"format\"", strlen("\"format\"")))
		return 0;
	tokener = must(json_tokener_new_ex(2 * LAYOUT_MAX_DEPTH + 8));
	first = json_tokener_parse_ex(tokener, snapshot->pending, (int)snapshot->pending_size);
	json_tokener_free(tokener);
	if (!streq(json_member_text(first, "format"), SNAPSHOT_FORMAT))
		return 0;
	snapshot->pending = NULL;
	ret = read_header(snapshot, first, err);
	return ret ? at_line(source, err, ret) : 0;
}

void snapshot_close(struct snapshot *snapshot)
{
	source_close(&snapshot->source);
	schema_free(&snapshot->schema);
}

static void side_init(struct side *side, const struct layout *now, const struct layout *then)
{
	patch_init(&side->now, now);
	if (then && !types_equal(now->type, then->type))
		patch_init(&side->then, then);
	side->now.from_file = side->then.from_file = true;
}

static void reader_free(struct reader *reader)
{
	patch_free(&reader->key.now);
	patch_free(&reader->key.then);
	patch_free(&reader->value.now);
	patch_free(&reader->value.then);
	vec_free(&reader->raw);
	free(reader->values);
}

/*
 * Names go straight into the new layout. Bytes, and all for a map with no names, go by the old one.
 */
static int read_side(struct reader *reader, struct side *side, const char *what, struct scan *scan)
{
	const char *start = scan->at;
	bool by_old = side->then.layout && (side->now.layout->type->kind == KIND_BYTES ||
					    scan_hex_bytes(scan, &reader->raw));
	int ret;

	scan->at = start;
	patch_reset(&side->now);
	if (by_old) {
		patch_reset(&side->then);
		ret = encode_json(&side->then, scan);
		ret = ret ?: convert(&side->now, side->then.layout, side->then.bytes, scan->err);
	} else {
		ret = encode_json(&side->now, scan);
	}
	return ret ? within(scan->err, ret, "%s", what) : 0;
}

/* {"cpu": N, "value": ...} */
static int read_cpu_value(struct reader *reader, struct scan *scan)
{
	const struct schema *schema = reader->schema;
	uint64_t cpu = UINT64_MAX;
	bool has_value = false;
	struct token token;
	int ret;

	for (size_t i = 0; (ret = scan_member(scan, i, &token)) > 0; i++) {
		if (token_is(&token, "value")) {
			has_value = true;
			ret = read_side(reader, &reader->value, "value", scan);
		} else if (!token_is(&token, "cpu")) {
			ret = scan_skip(scan);
		} else if (!(ret = scan_scalar(scan, &token))) {
			auto_free char *digits = must(strndup(token.text, token.length));

			cpu = parse_u64(digits, 10, UINT32_MAX, &cpu) ? UINT64_MAX : cpu;
		}
		if (ret)
			return ret;
	}
	if (ret || cpu == UINT64_MAX || !has_value)
		return ret   ?:
			       fail(scan->err, -EINVAL,
				    "each of the \"values\" needs a \"cpu\" number and a \"value\"");
	if (cpu < schema->n_cpus)
		memcpy(reader->values + cpu * schema->stride, reader->value.now.bytes,
		       schema->value.size);
	else if (!bytes_are_zero(reader->value.now.bytes, schema->value.size))
		return hint(scan->err,
			    fail(scan->err, -ERANGE,
				 "CPU %llu has a value, and there are only %u CPUs here",
				 (unsigned long long)cpu, schema->n_cpus),
			    "move its counts to another CPU, such as with jq");
	return 0;
}

static int read_values(struct reader *reader, bool per_cpu, struct scan *scan)
{
	const struct schema *schema = reader->schema;
	int ret;

	memset(reader->values, 0, schema->span);
	if (per_cpu && !schema->n_cpus)
		return fail(scan->err, -EINVAL, "it has values for each CPU, and the map has not");
	for (size_t i = 0; per_cpu; i++)
		if ((ret = scan_element(scan, i)) <= 0 || (ret = read_cpu_value(reader, scan)))
			return ret;
	ret = read_side(reader, &reader->value, "value", scan);
	for (uint32_t cpu = 0; cpu < MAX(schema->n_cpus, 1); cpu++)
		memcpy(reader->values + cpu * schema->stride, reader->value.now.bytes,
		       schema->value.size);
	return ret;
}

static int read_entry(struct reader *reader, struct table *table, struct scan *scan)
{
	bool has_key = false, has_value = false, is_end = false;
	unsigned char *room;
	struct token name;
	int ret;

	for (size_t i = 0; (ret = scan_member(scan, i, &name)) > 0; i++) {
		if (token_is(&name, "key")) {
			has_key = true;
			ret = read_side(reader, &reader->key, "key", scan);
		} else if (token_is(&name, "value") || token_is(&name, "values")) {
			has_value = true;
			ret = read_values(reader, token_is(&name, "values"), scan);
		} else {
			is_end |= token_is(&name, "end") && scan_peek(scan) == 't';
			ret = scan_skip(scan);
		}
		if (ret)
			return ret;
	}
	if (ret || (is_end && !has_key && !has_value)) {
		reader->ended = true;
		return ret;
	}
	if (!has_key || !has_value)
		return hint(
			scan->err,
			fail(scan->err, -EINVAL, "the entry has no \"%s\"",
			     has_key ? "value" : "key"),
			"an entry is {\"key\": ..., \"value\": ...}, and a header stands only on the first line");
	ret = table_add(table, reader->key.now.bytes, &room, scan->err);
	if (!ret)
		memcpy(room, reader->values, reader->schema->span);
	return ret;
}

int snapshot_read(struct snapshot *snapshot, struct table *table, struct error *err)
{
	const struct schema *then = snapshot->has_header ? &snapshot->schema : NULL;
	cleanup(reader_free) struct reader reader = { table->schema };
	cleanup(scan_free) struct scan scan = { .at = snapshot->pending, .err = err };
	struct source *source = &snapshot->source;
	size_t size = snapshot->pending_size;
	int ret = scan.at ? 1 : source_object(source, &scan.at, &size, err);

	side_init(&reader.key, &table->schema->key, then ? &then->key : NULL);
	side_init(&reader.value, &table->schema->value, then ? &then->value : NULL);
	reader.values = xcalloc(1, table->schema->span);
	reader.key.now.maybe_raw = reader.value.now.maybe_raw =
		snapshot->pending && starts_with(snapshot->pending, PLAIN_DUMP_START);
	if (ret >= 0 && then && schemas_check(then, table->schema, err))
		return -EINVAL;
	for (; ret > 0; ret = source_object(source, &scan.at, &size, err)) {
		scan.end = scan.at + size;
		ret = read_entry(&reader, table, &scan);
		if (ret)
			return at_line(source, err, ret);
	}
	if (!ret && then && !reader.ended)
		return hint(
			err,
			fail(err, -EINVAL,
			     "%s was cut short: its last line, {\"end\":true}, is missing",
			     source->name),
			"to take the entries that are there all the same, remove its first line");
	return ret;
}

int snapshot_restore(const struct typed_map *typed, const char *path, bool replace,
		     struct progress *progress, struct error *err)
{
	cleanup(snapshot_close) struct snapshot snapshot = {};
	cleanup(table_free) struct table table = {};
	const struct map *map = &typed->map;
	int ret = store_check_portable(map, err) ?: snapshot_open(&snapshot, path, err);

	if (ret)
		return ret;
	if (snapshot.has_header && snapshot.schema.map_type != map->info.type)
		return hint(err,
			    fail(err, -EINVAL,
				 "the snapshot is of a map of type %s, and %s has the type %s",
				 map_type_name(snapshot.schema.map_type), map->name,
				 map_type_name(map->info.type)),
			    "if that is meant, change the type in the snapshot's first line");
	table_init(&table, &typed->schema, map, progress);
	return snapshot_read(&snapshot, &table, err) ?: store_table(map, &table, replace, err);
}
