/* map lookup and peek; map pop and dequeue */
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/map/entry_data.h"
#include "cmd/map/typing.h"
#include "maps/entry_output.h"

struct args {
	struct typed_args map;
	struct data_words key;
	struct data_words value;
	bool sum;
};

static int report_absence(const struct schema *schema, const void *key, const struct context *ctx)
{
	if (!ctx->out->json)
		out_key(ctx->out, schema, NULL, "key", key ?: "");
	out_text(ctx->out, "\nNot found\n");
	return STATUS_NOT_FOUND;
}

static int show_entry(const struct schema *schema, const void *key, const void *values, bool sum,
		      const struct context *ctx)
{
	cleanup(entry_output_close) struct entry_output entries = {};
	int ret =
		entry_output_open(&entries, ctx->out, entry_style(ctx->out, schema->value_has_btf),
				  schema, sum, ctx->err);

	if (ret)
		return ret;
	entry_output_start(&entries, key ?: "", values);
	entry_output_end(&entries);
	return 0;
}

static int check_given(const struct map *map, const struct entry_data *data, struct error *err)
{
	bool bloom = map->info.type == BPF_MAP_TYPE_BLOOM_FILTER;

	if (!map->info.key_size && !bloom && !map_is(map, MAP_POPS))
		return map_check_walkable(map, err);
	if (map->info.key_size && !data->key.layout)
		return fail_usage(err, "%s needs a key: 'key DATA'", map->name);
	if (bloom != (data->value.layout != NULL))
		return fail_usage(
			err,
			"a bloom filter needs 'value DATA' to test for, and other maps do not take it");
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(entry_data_done) struct entry_data data = ENTRY_DATA_INIT;
	const struct map *map = &typed.map;
	auto_free void *values = NULL;
	int ret = typed_args_open(&typed, &args->map, ctx);

	ret = ret ?: entry_data_encode(&data, &typed, &args->key, &args->value, ctx->err);
	ret = ret ?: check_given(map, &data, ctx->err);
	if (ret)
		return ret;
	values = data.value.layout ? xmemdup(data.value.bytes, map->span) : xcalloc(1, map->span);
	ret = bpf_map_lookup_elem_flags(map->fd, data.key.bytes, values, map_lock_flag(map));
	if (ret == -ENOENT)
		return report_absence(&typed.schema, data.key.bytes, ctx);
	return ret ? fail_bpf(ctx->err, ret, "cannot look in %s", map->name) :
		     show_entry(&typed.schema, data.key.bytes, values, args->sum, ctx);
}

static int run_pop(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	const struct map *map = &typed.map;
	auto_free void *values = NULL;
	int ret = typed_args_open_to_write(&typed, &args->map, ctx);

	if (ret)
		return ret;
	if (!map_is(map, MAP_POPS))
		return hint(ctx->err,
			    fail(ctx->err, -EINVAL, "%s is not a queue or stack", map->name),
			    "'map lookup' reads an entry, and 'map delete' removes it");
	values = xcalloc(1, map->span);
	ret = bpf_map_lookup_and_delete_elem(map->fd, NULL, values);
	if (ret == -ENOENT && ctx->out->json)
		return STATUS_NOT_FOUND;
	if (ret == -ENOENT)
		return mark_no_key(ctx->err, fail(ctx->err, ret, "empty map"));
	return ret ? fail_bpf(ctx->err, ret, "cannot take from %s", map->name) :
		     show_entry(&typed.schema, NULL, values, false, ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("key", param_key, key, SHORTENS,
	      "the key; an LPM trie finds the longest matching prefix"),
	PARAM("value", param_value, value, SHORTENS, "for a bloom filter: what to test it for"),
	PARAM("sum", param_flag, sum, 0, "add up the per-CPU values"),
	TYPING_PARAMS,
	{},
};

static const struct param pop_params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_lookup = {
	.summary = "Print one entry, or peek at a queue or stack",
	.details = "With no such entry, the exit status is 254.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -H map lookup name rules key 10.1.2.3\n"
		    "bpfgauge map peek name backlog",
};

const struct command cmd_map_pop = {
	.summary = "Take the next value from a queue or stack",
	.params = pop_params,
	.args_size = sizeof(struct args),
	.run = run_pop,
	.examples = "bpfgauge -H map pop name backlog",
};
