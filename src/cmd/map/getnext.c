/* map getnext */
#include "cmd/commands.h"
#include "cmd/map/entry_data.h"
#include "cmd/map/typing.h"
#include "maps/entry_output.h"

struct args {
	struct typed_args map;
	struct data_words key;
};

static int explain(const struct map *map, int code, struct error *err)
{
	return code == -ENOENT ?
		       mark_no_key(err, fail(err, code, "%s has no next key", map->name)) :
		       fail_bpf(err, code, "cannot get the next key of %s", map->name);
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(entry_data_done) struct entry_data data = ENTRY_DATA_INIT;
	auto_free void *next = NULL;
	int ret = typed_args_open(&typed, &args->map, ctx);

	ret = ret ?: entry_data_encode(&data, &typed, &args->key, NULL, ctx->err);
	ret = ret ?: map_check_walkable(&typed.map, ctx->err);
	if (ret)
		return ret;
	next = xcalloc(1, typed.schema.key.size);
	ret = bpf_map_get_next_key(typed.map.fd, data.key.bytes, next);
	if (ret)
		return like_bpftool(ctx->err, explain(&typed.map, ret, ctx->err), ret,
				    "can't get next key: %s", strerror(-ret));
	out_object(ctx->out, NULL);
	out_key(ctx->out, &typed.schema, "key", "key", data.key.bytes);
	out_key(ctx->out, &typed.schema, "next_key", "next key", next);
	out_end(ctx->out);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("key", param_key, key, SHORTENS, "print the key that follows this one"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_getnext = {
	.summary = "Print the first key, or the one after a key",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -H map getnext name rules key 10.0.0.0/8",
};
