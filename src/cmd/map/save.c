/* map save */
#include "base/text.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/map/fields.h"
#include "maps/snapshot.h"
#include "print/progress_line.h"

struct args {
	struct typed_args map;
	const char *path;
	char *where;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(progress_end) struct progress_line line = {};
	bool to_stdout = streq(args->path, "-");

	if (to_stdout)
		out_start_lines(ctx->out);
	return typed_args_open(&typed, &args->map, ctx) ?:
		       snapshot_save(&typed, args->where, args->path,
				     progress_start(&line, to_stdout), ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("file", param_path, path, REQUIRED, "- is standard output; a .gz suffix compresses",
	      .syntax = "PATH"),
	PARAM("where", param_where, where, 0, "only the entries for which this holds"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_save = {
	.summary = "Write a snapshot of a map, as JSON Lines",
	.details = "The file is replaced atomically. Only its owner can read a new one.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map save name flows file flows.jsonl.gz",
};
