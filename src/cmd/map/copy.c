/* map copy */
#include "maps/copy.h"
#include "cmd/commands.h"
#include "cmd/map/fields.h"
#include "print/progress_line.h"

struct args {
	struct typed_args map;
	struct selector to;
	struct field_edits edits;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map from = TYPED_MAP_INIT, to = TYPED_MAP_INIT;
	cleanup(progress_end) struct progress_line line = {};
	int ret = typed_map_open(&from, &args->map.selector, ctx->err) ?:
			  typed_map_open_to_write(&to, &args->to, ctx->err);

	if (!ret && !from.schema.value_has_btf)
		ret = typed_args_lend(&from, &args->map, ctx->err);
	if (!ret && !to.schema.value_has_btf)
		ret = typed_args_lend(&to, &args->map, ctx->err);
	ret = ret ?: typed_args_give_forms(&from.schema, &to.schema, &args->map, ctx);
	if (ret)
		return ret;
	if (from.map.info.id == to.map.info.id)
		return hint(ctx->err, fail(ctx->err, -EINVAL, "both sides are %s", to.map.name),
			    "to tell two maps of one name apart, use their ids");
	return copy_entries(&from, &to, args->edits.len ? &args->edits : NULL,
			    progress_start(&line, false), ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map to read"),
	PARAM("to", param_map, to, REQUIRED, "the map to write; its other entries stay"),
	EDIT_PARAMS,
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_copy = {
	.summary = "Write one map's entries into another, by field name",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples =
		"bpfgauge map copy pinned /sys/fs/bpf/old/flows to pinned /sys/fs/bpf/new/flows",
};
