/* Reading a snapshot, or anything else that has an entry in each JSON object. */
#include <sys/param.h>

#include "base/cpu_set.h"
#include "base/number.h"
#include "base/text.h"
#include "maps/snapshot.h"
#include "maps/store.h"
#include "value/entry_template.h"
#include "value/layout_json.h"

/*
 * The start of the first entry in a plain-text "map dump". Such a dump is often valid JSON, but its
 * values are not in the readable form.
 */
#define PLAIN_DUMP_START "{\n        \""

/* A key or value that is being converted from the snapshot's layout to the entry set's. */
struct side {
	struct patch target;
	struct patch saved; /* has a layout only if the snapshot's layout differs */
	bool is_reshaped;
	bool was_converted; /* for some entry so far */
};

struct snapshot_reader {
	const struct schema *schema;
	struct side key, value;
	struct reshape reshape;
	struct entry_template template; /* empty if the entries need converting */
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
	if (!ret)
		ret = layout_from_json(&schema->value, json_object_object_get(header, "value_type"),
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
	struct text_reader *input = &snapshot->input;
	struct json_tokener *tokener;
	int ret = text_reader_open(input, path, err);

	ret = ret ?: text_reader_object(input, &snapshot->pending, &snapshot->pending_size, err);
	if (ret < 0)
		return ret;
	/* With "replace", an empty file from a failed download would empty the map. */
	if (!ret && !input->had_array)
		return hint(
			err,
			fail(err, -EINVAL, "%s is empty: it may have been cut short", input->name),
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
	return ret ? at_line(input, err, ret) : 0;
}

void snapshot_close(struct snapshot *snapshot)
{
	text_reader_close(&snapshot->input);
	schema_done(&snapshot->schema);
}

static void side_init(struct side *side, const struct layout *target, const struct layout *saved,
		      bool is_reshaped)
{
	side->is_reshaped = is_reshaped;
	patch_init(&side->target, target);
	if (saved && (is_reshaped || !types_equal(target->type, saved->type)))
		patch_init(&side->saved, saved);
	side->target.from_file = side->saved.from_file = true;
}

static void reader_done(struct snapshot_reader *reader)
{
	patch_done(&reader->key.target);
	patch_done(&reader->key.saved);
	patch_done(&reader->value.target);
	patch_done(&reader->value.saved);
	entry_template_done(&reader->template);
	reshape_done(&reader->reshape);
	vec_done(&reader->raw);
	free(reader->values);
}

/*
 * Named fields are encoded directly in the target layout. Raw bytes, renamed fields, and all
 * input for a map without field names, are encoded in the snapshot's layout and then converted.
 */
static int read_side(struct snapshot_reader *reader, struct side *side, const char *what,
		     struct json_reader *json)
{
	const char *start = json->at;
	bool by_old = side->saved.layout &&
		      (side->is_reshaped || side->target.layout->type->kind == KIND_BYTES ||
		       read_hex_bytes(json, &reader->raw));
	int ret;

	json->at = start;
	patch_reset(&side->target);
	if (by_old) {
		side->was_converted |= side->target.layout->type->kind != KIND_BYTES;
		patch_reset(&side->saved);
		ret = encode_json(&side->saved, json);
		if (!ret)
			ret = reshape_convert(&reader->reshape, side == &reader->key, &side->target,
					      side->saved.bytes, json->err);
	} else {
		ret = encode_json(&side->target, json);
	}
	return ret ? within(json->err, ret, "%s", what) : 0;
}

/* {"cpu": N, "value": ...} */
static int read_cpu_value(struct snapshot_reader *reader, struct json_reader *json)
{
	const struct schema *schema = reader->schema;
	uint64_t cpu = UINT64_MAX;
	bool has_value = false;
	struct token token;
	int ret;

	for (size_t i = 0; (ret = json_read_member(json, i, &token)) > 0; i++) {
		if (token_is(&token, "value")) {
			has_value = true;
			ret = read_side(reader, &reader->value, "value", json);
		} else if (!token_is(&token, "cpu")) {
			ret = json_read_skip(json);
		} else if (!(ret = json_read_scalar(json, &token))) {
			auto_free char *digits = must(strndup(token.text, token.length));

			cpu = parse_u64(digits, 10, UINT32_MAX, &cpu) ? UINT64_MAX : cpu;
		}
		if (ret)
			return ret;
	}
	if (ret || cpu == UINT64_MAX || !has_value)
		return ret   ?:
			       fail(json->err, -EINVAL,
				    "each of the \"values\" needs a \"cpu\" number and a \"value\"");
	if (cpu < schema->n_cpus)
		memcpy(reader->values + cpu * schema->stride, reader->value.target.bytes,
		       schema->value.size);
	else if (!bytes_are_zero(reader->value.target.bytes, schema->value.size))
		return hint(json->err,
			    fail(json->err, -ERANGE,
				 "CPU %llu has a value, and there are only %u CPUs here",
				 (unsigned long long)cpu, schema->n_cpus),
			    "move its counts to another CPU, such as with jq");
	return 0;
}

static int read_values(struct snapshot_reader *reader, bool per_cpu, struct json_reader *json)
{
	const struct schema *schema = reader->schema;
	int ret;

	memset(reader->values, 0, schema->span);
	if (per_cpu && !schema->n_cpus)
		return fail(json->err, -EINVAL,
			    "the entry has values for each CPU, but the map is not per-CPU");
	for (size_t i = 0; per_cpu; i++)
		if ((ret = json_read_element(json, i)) <= 0 || (ret = read_cpu_value(reader, json)))
			return ret;
	ret = read_side(reader, &reader->value, "value", json);
	for (uint32_t cpu = 0; cpu < MAX(schema->n_cpus, 1); cpu++)
		memcpy(reader->values + cpu * schema->stride, reader->value.target.bytes,
		       schema->value.size);
	return ret;
}

static int read_entry(struct snapshot_reader *reader, struct entry_set *entries,
		      struct json_reader *json)
{
	bool has_key = false, has_value = false, is_end = false;
	unsigned char *room;
	struct token name;
	int ret;

	for (size_t i = 0; (ret = json_read_member(json, i, &name)) > 0; i++) {
		if (token_is(&name, "key")) {
			has_key = true;
			ret = read_side(reader, &reader->key, "key", json);
		} else if (token_is(&name, "value") || token_is(&name, "values")) {
			has_value = true;
			ret = read_values(reader, token_is(&name, "values"), json);
		} else {
			is_end |= token_is(&name, "end") && json_read_peek(json) == 't';
			ret = json_read_skip(json);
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
			json->err,
			fail(json->err, -EINVAL, "the entry has no \"%s\"",
			     has_key ? "value" : "key"),
			"an entry is {\"key\": ..., \"value\": ...}, and a header is allowed only on the first line");
	entries->keys_are_converted = reader->key.was_converted;
	ret = entry_set_add(entries, reader->key.target.bytes, &room, json->err);
	if (!ret)
		memcpy(room, reader->values, reader->schema->span);
	return ret;
}

static int read_matching_lines(struct snapshot_reader *reader, struct entry_set *entries,
			       struct text_reader *input, struct error *err)
{
	struct patch *key = &reader->key.target, *value = &reader->value.target;
	unsigned char *room;
	const char *line;
	size_t length;

	while (reader->template.slots.len && (line = text_reader_peek_line(input, &length))) {
		int ret;

		patch_reset(key);
		patch_reset(value);
		if (!entry_template_match(&reader->template, line, length))
			break;
		text_reader_skip_line(input, length);
		ret = entry_set_add(entries, key->bytes, &room, err);
		if (ret)
			return ret;
		memcpy(room, value->bytes, value->layout->size);
	}
	return 0;
}

int snapshot_read(struct snapshot *snapshot, struct entry_set *entries, struct error *err)
{
	const struct schema *saved = snapshot->has_header ? &snapshot->schema : NULL;
	cleanup(reader_done) struct snapshot_reader reader = { .schema = entries->schema };
	cleanup(json_reader_done) struct json_reader json = { .at = snapshot->pending, .err = err };
	struct text_reader *input = &snapshot->input;
	size_t size = snapshot->pending_size;
	int ret = json.at ? 1 : text_reader_object(input, &json.at, &size, err);

	if (ret >= 0 && !saved && entries->edits)
		return hint(err,
			    fail(err, -EINVAL,
				 "%s has no header, so 'rename' and 'drop' do not know its fields",
				 input->name),
			    "use a file from 'map save', or change its fields with jq");
	if (ret >= 0 && saved &&
	    reshape_init(&reader.reshape, saved, entries->schema, entries->edits, err))
		return -EINVAL;
	side_init(&reader.key, &entries->schema->key, saved ? &saved->key : NULL,
		  reader.reshape.changes_key);
	side_init(&reader.value, &entries->schema->value, saved ? &saved->value : NULL,
		  reader.reshape.changes_value);
	reader.values = xcalloc(1, entries->schema->span);
	reader.key.target.maybe_raw = reader.value.target.maybe_raw =
		snapshot->pending && starts_with(snapshot->pending, PLAIN_DUMP_START);
	if (!reader.key.saved.layout && !reader.value.saved.layout &&
	    !reader.key.target.maybe_raw && !entries->schema->n_cpus)
		entry_template_init(&reader.template, &reader.key.target, &reader.value.target);
	for (; ret > 0; ret = text_reader_object(input, &json.at, &size, err)) {
		json.end = json.at + size;
		ret = read_entry(&reader, entries, &json) ?:
			      read_matching_lines(&reader, entries, input, err);
		if (ret)
			return at_line(input, err, ret);
	}
	if (!ret && saved && !reader.ended)
		return hint(err,
			    fail(err, -EINVAL,
				 "%s was cut short: its last line, {\"end\":true}, is missing",
				 input->name),
			    "to use the remaining entries anyway, remove its first line");
	return ret;
}

static int open_for(struct snapshot *snapshot, const char *path, const struct map *map,
		    struct error *err)
{
	int ret = store_check_portable(map, err) ?: snapshot_open(snapshot, path, err);

	if (ret || !snapshot->has_header || snapshot->schema.map_type == map->info.type)
		return ret;
	return hint(err,
		    fail(err, -EINVAL,
			 "the snapshot is of a map of type %s, and %s has the type %s",
			 map_type_name(snapshot->schema.map_type), map->name,
			 map_type_name(map->info.type)),
		    "if that is intended, change the type in the snapshot's first line");
}

int snapshot_restore(const struct typed_map *typed, const char *path, bool replace,
		     const struct field_edits *edits, struct progress *progress, struct error *err)
{
	cleanup(snapshot_close) struct snapshot snapshot = {};
	cleanup(entry_set_done) struct entry_set entries = {};
	int ret = open_for(&snapshot, path, &typed->map, err);

	entry_set_init(&entries, &typed->schema, &typed->map, progress);
	entries.edits = edits;
	ret = ret ?: snapshot_read(&snapshot, &entries, err);
	return ret ?: store_entries(&typed->map, &entries, replace, err);
}

int snapshot_read_for_test(const char *path, struct entry_set *entries, struct error *err)
{
	cleanup(snapshot_close) struct snapshot snapshot = {};
	cleanup(entry_set_done) struct entry_set saved = {};
	struct schema schema = *entries->schema;
	int ret = open_for(&snapshot, path, entries->destination, err);

	if (ret || !schema.n_cpus || !snapshot.schema.n_cpus ||
	    snapshot.schema.n_cpus == schema.n_cpus)
		return ret ?: snapshot_read(&snapshot, entries, err);
	schema.n_cpus = snapshot.schema.n_cpus;
	schema_finish(&schema);
	entry_set_init(&saved, &schema, entries->destination, NULL);
	ret = snapshot_read(&snapshot, &saved, err);
	for (size_t i = 0; !ret && i < saved.keys.count; i++) {
		unsigned char *values;

		ret = entry_set_add(entries, keyset_key(&saved.keys, i), &values, err);
		for (size_t cpu = 0; !ret && cpu < entries->schema->n_cpus; cpu++)
			memcpy(values + cpu * schema.stride,
			       entry_set_values(&saved, i) + cpu % schema.n_cpus * schema.stride,
			       schema.stride);
	}
	return ret;
}
