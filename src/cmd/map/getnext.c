/* map getnext */
#include "cmd/commands.h"
#include "cmd/map/data.h"
#include "maps/entry_output.h"

struct args {
	struct map_arg map;
	struct key_arg key;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const struct typed_map *typed = args->map.typed;
	auto_free void *next = NULL;
	int ret = map_arg_open(&args->map, ctx->err) ?: map_check_walkable(&typed->map, ctx->err);

	if (ret)
		return ret;
	next = xcalloc(1, typed->schema.key.size);
	ret = bpf_map_get_next_key(typed->map.fd, args->key.key.bytes, next);
	if (ret == -ENOENT)
		return for_no_key(ctx->err,
				  fail(ctx->err, ret, "%s has no next key", typed->map.name));
	if (ret)
		return fail_bpf(ctx->err, ret, "cannot get the next key of %s", typed->map.name);
	out_object(ctx->out, NULL);
	out_key(ctx->out, &typed->schema, "key", "key", args->key.key.bytes);
	out_key(ctx->out, &typed->schema, "next_key", "next key", next);
	out_end(ctx->out);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map_arg, map, REQUIRED, "the map"),
	PARAM("key", param_key, key, SHORTENS, "the key before it"),
	{},
};

const struct command cmd_map_getnext = {
	.summary = "Print the first key, or the one after a key",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -H map getnext name rules key 10.0.0.0/8",
};
