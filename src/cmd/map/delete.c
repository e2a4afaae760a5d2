/* map delete */
#include "cmd/commands.h"
#include "cmd/map/entry_data.h"
#include "kernel/entry.h"
#include "print/progress_line.h"

struct args {
	struct selector map;
	struct data_words key;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(entry_data_done) struct entry_data data = ENTRY_DATA_INIT;
	cleanup(progress_end) struct progress_line line = {};
	cleanup(entry_set_done) struct entry_set keys = {};
	int ret = typed_map_open_to_write(&typed, &args->map, ctx->err);
	auto_free char *key = NULL;
	uint64_t deleted = 0;

	ret = ret ?: entry_data_encode(&data, &typed, &args->key, NULL, ctx->err);
	if (ret)
		return ret;
	entry_set_init(&keys, &typed.schema, NULL, progress_start(&line, false));
	ret = entry_data_keys(&data, &keys, ctx->err);
	for (size_t i = 0; !ret && i < keys.keys.count; i++)
		ret = entry_check_key(&typed.map, keyset_key(&keys.keys, i), ctx->err);
	ret = ret ?: store_delete(&typed.map, &keys, &deleted, ctx->err);
	if (ret || deleted == keys.keys.count)
		return ret;
	if (args->key.file) {
		progress_end(&line);
		log_warning("%zu of the %zu keys were not in %s", keys.keys.count - deleted,
			    keys.keys.count, typed.map.name);
		return 0;
	}
	key = schema_key_text(&typed.schema, data.key.bytes);
	return mark_no_key(ctx->err,
			   fail(ctx->err, -ENOENT, "%s has no key %s", typed.map.name, key));
}

static const struct param params[] = {
	PARAM(NULL, param_map, map, REQUIRED, "the map"),
	PARAM("key", param_key, key, SHORTENS, "fields that are not named are zero"),
	PARAM("keys", param_keys_file, key, 0, "one key per line; missing keys are not an error"),
	{},
};

const struct command cmd_map_delete = {
	.summary = "Remove entries",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map delete name rules key 10.0.0.0/8\n"
		    "bpfgauge map delete name rules keys pardoned.txt",
};
