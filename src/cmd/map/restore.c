/* map restore */
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/map/fields.h"
#include "maps/snapshot.h"
#include "print/progress_line.h"

struct args {
	struct typed_args map;
	const char *path;
	bool replace;
	struct field_edits edits;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(progress_end) struct progress_line line = {};

	return typed_args_open_to_write(&typed, &args->map, ctx) ?:
		       snapshot_restore(&typed, args->path, args->replace,
					args->edits.len ? &args->edits : NULL,
					progress_start(&line, false), ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("file", param_path, path, REQUIRED,
	      "a snapshot, or a dump in JSON; - is standard input", .syntax = "PATH"),
	PARAM("replace", param_flag, replace, 0, "also remove the keys that the file lacks"),
	EDIT_PARAMS,
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_restore = {
	.summary = "Write a snapshot's entries into a map",
	.details =
		"The whole file is checked before the first write. Fields go by name, so the map\n"
		"may have a newer layout.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map restore name flows file flows.jsonl.gz\n"
		    "grep 10.0.0. flows.jsonl | bpfgauge map restore name flows file - replace",
};
