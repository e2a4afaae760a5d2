/* map delete */
#include "cmd/commands.h"
#include "cmd/map/entry_data.h"
#include "cmd/map/fields.h"
#include "kernel/entry.h"
#include "print/progress_line.h"

struct args {
	struct typed_args map;
	struct data_words key;
	char *where;
};

static int delete_keys(const struct args *args, const struct context *ctx)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(entry_data_done) struct entry_data data = ENTRY_DATA_INIT;
	cleanup(progress_end) struct progress_line line = {};
	cleanup(entry_set_done) struct entry_set keys = {};
	int ret = typed_args_open(&typed, &args->map, ctx);
	auto_free char *key = NULL;
	uint64_t deleted = 0;

	ret = ret   ?:
		      write_like_bpftool("delete", map_check_writable(&typed.map, ctx->err),
					 ctx->err);
	ret = ret ?: entry_data_encode(&data, &typed, &args->key, NULL, ctx->err);
	if (ret)
		return ret;
	entry_set_init(&keys, &typed.schema, NULL, progress_start(&line, false));
	ret = entry_data_keys(&data, &keys, ctx->err);
	for (size_t i = 0; !ret && i < keys.keys.count; i++)
		ret = entry_check_key(&typed.map, keyset_key(&keys.keys, i), ctx->err);
	ret = ret ?: store_delete(&typed.map, &keys, &deleted, ctx->err);
	if (ret || deleted == keys.keys.count)
		return args->key.file ? ret : write_like_bpftool("delete", ret, ctx->err);
	if (args->key.file) {
		progress_end(&line);
		log_warning("%zu of the %zu keys were not in %s", keys.keys.count - deleted,
			    keys.keys.count, typed.map.name);
		return 0;
	}
	key = schema_key_text(&typed.schema, data.key.bytes);
	ret = mark_no_key(ctx->err,
			  fail(ctx->err, -ENOENT, "%s has no key %s", typed.map.name, key));
	return write_like_bpftool("delete", ret, ctx->err);
}

static int delete_where(const struct args *args, const struct context *ctx)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(progress_end) struct progress_line line = {};
	int ret = typed_args_open_to_write(&typed, &args->map, ctx);
	uint64_t deleted = 0;

	ret = ret   ?:
		      store_delete_where(&typed, args->where, progress_start(&line, false),
					 &deleted, ctx->err);
	progress_end(&line);
	if (ret)
		return ret;
	out_object(ctx->out, NULL);
	out_u64(ctx->out, "deleted",
		deleted == 1 ? "deleted %llu entry\n" : "deleted %llu entries\n", deleted);
	out_end(ctx->out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	if (args->where && (args->key.count || args->key.file))
		return fail_usage(ctx->err, "give only one of 'key', 'keys' and 'where'");
	return args->where ? delete_where(args, ctx) : delete_keys(args, ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("key", param_key, key, SHORTENS, "fields that are not named are zero"),
	PARAM("keys", param_keys_file, key, 0, "one key per line; missing keys are not an error"),
	PARAM("where", param_where, where, 0, "all the entries for which this holds"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_delete = {
	.summary = "Remove entries",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map delete name rules key 10.0.0.0/8\n"
		    "bpfgauge map delete name rules keys pardoned.txt\n"
		    "bpfgauge map delete name flows where 'value.packets < 2'",
};
