/* map lookup and peek; map pop and dequeue */
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/map/data.h"
#include "maps/entry_output.h"

struct args {
	struct map_arg map;
	struct key_arg key;
	struct value_arg value;
	bool sum;
};

static int report_absence(const struct args *args, const struct context *ctx)
{
	const struct schema *schema = &args->map.typed->schema;

	if (!ctx->out->json)
		out_key(ctx->out, schema, NULL, "key", args->key.key.bytes ?: (const void *)"");
	out_text(ctx->out, "\nNot found\n");
	return STATUS_NOT_FOUND;
}

static int show_entry(const struct args *args, const void *values, const struct context *ctx)
{
	const struct schema *schema = &args->map.typed->schema;
	cleanup(entry_output_close) struct entry_output entries = {};
	int ret =
		entry_output_open(&entries, ctx->out, entry_style(ctx->out, schema->value_has_btf),
				  schema, args->sum, ctx->err);

	if (ret)
		return ret;
	entry_output_start(&entries, args->key.key.bytes ?: (const void *)"", values);
	entry_output_end(&entries);
	return 0;
}

static int check_given(const struct args *args, struct error *err)
{
	const struct map *map = &args->map.typed->map;
	bool bloom = map->info.type == BPF_MAP_TYPE_BLOOM_FILTER;

	if (!map->info.key_size && !bloom && !map_is(map, MAP_POPS))
		return map_check_walkable(map, err);
	if (map->info.key_size && !args->key.key.layout)
		return fail_usage(err, "%s needs a key: 'key DATA'", map->name);
	if (bloom != (args->value.value.layout != NULL))
		return fail_usage(
			err, "'value DATA' is what to test a bloom filter for, and only for that");
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const struct map *map = &args->map.typed->map;
	auto_free void *values = NULL;
	int ret = map_arg_open(&args->map, ctx->err) ?: check_given(args, ctx->err);

	if (ret)
		return ret;
	values = args->value.value.layout ? xmemdup(args->value.value.bytes, map->span) :
					    xcalloc(1, map->span);
	ret = bpf_map_lookup_elem_flags(map->fd, args->key.key.bytes, values, map_lock_flag(map));
	if (ret == -ENOENT)
		return report_absence(args, ctx);
	return ret ? fail_bpf(ctx->err, ret, "cannot look in %s", map->name) :
		     show_entry(args, values, ctx);
}

static int run_pop(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const struct map *map = &args->map.typed->map;
	auto_free void *values = NULL;
	int ret = map_arg_open_to_write(&args->map, ctx->err);

	if (ret)
		return ret;
	if (!map_is(map, MAP_POPS))
		return hint(ctx->err, fail(ctx->err, -EINVAL, "%s is no queue or stack", map->name),
			    "'map lookup' reads an entry, and 'map delete' removes it");
	values = xcalloc(1, map->span);
	ret = bpf_map_lookup_and_delete_elem(map->fd, NULL, values);
	if (ret == -ENOENT && ctx->out->json)
		return STATUS_NOT_FOUND;
	if (ret == -ENOENT)
		return for_no_key(ctx->err, fail(ctx->err, ret, "empty map"));
	return ret ? fail_bpf(ctx->err, ret, "cannot take from %s", map->name) :
		     show_entry(args, values, ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_map_arg, map, REQUIRED, "the map"),
	PARAM("key", param_key, key, SHORTENS,
	      "in an LPM trie, the longest prefix that holds it wins"),
	PARAM("value", param_value, value, SHORTENS, "for a bloom filter: what to test it for"),
	PARAM("sum", param_flag, sum, 0, "add up the per-CPU values"),
	{},
};

static const struct param pop_params[] = {
	PARAM(NULL, param_map_arg, map, REQUIRED, "the map"),
	{},
};

const struct command cmd_map_lookup = {
	.summary = "Print one entry; or the next of a queue or stack, leaving it there",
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
