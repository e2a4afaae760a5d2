/* map diff */
#include "base/text.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/map/typing.h"
#include "maps/comparer.h"
#include "maps/difference.h"
#include "maps/snapshot.h"
#include "print/progress_line.h"

struct side_arg {
	struct selector map;
	const char *path;
};

struct args {
	struct typed_args map; /* with no selector */
	struct side_arg old, new;
};

static bool starts_side(const char *word)
{
	return streq(word, "file") || param_map.starts(word);
}

static int parse_side(struct parser *parser, const struct param *param, void *field)
{
	struct side_arg *side = field;

	if (!parser_take(parser, "file"))
		return param_map.parse(parser, param, &side->map);
	parser_offer_files(parser);
	return parser_word(parser, "a path", &side->path);
}

static const struct param_type param_side = { .syntax = "{MAP | file PATH}",
					      .grammar = MAP_GRAMMAR,
					      .starts = starts_side,
					      .parse = parse_side };

struct side {
	struct typed_map typed;
	struct snapshot snapshot;
	const struct schema *schema; /* NULL for a file with no header */
	bool is_map;
	struct entry_set entries;
};

static void side_close(struct side *side)
{
	entry_set_done(&side->entries);
	snapshot_close(&side->snapshot);
	typed_map_close(&side->typed);
}

static int side_open(struct side *side, const struct side_arg *arg, const struct typed_args *typing,
		     struct error *err)
{
	int ret = arg->path ? snapshot_open(&side->snapshot, arg->path, err) :
			      typed_map_open(&side->typed, &arg->map, err);

	side->is_map = !arg->path;
	if (!ret && side->is_map && !side->typed.schema.value_has_btf)
		ret = typed_args_lend(&side->typed, typing, err);
	side->schema = side->is_map		 ? &side->typed.schema :
		       side->snapshot.has_header ? &side->snapshot.schema :
						   NULL;
	return ret;
}

static int side_read(struct side *side, struct error *err)
{
	return side->is_map ? entry_set_add_map(&side->entries, &side->typed, err) :
			      snapshot_read(&side->snapshot, &side->entries, err);
}

/*
 * Ranks a side's layout as the one to compare in. A layout with field names ranks highest. Next, a
 * live map outranks a file, because its layout is newer.
 */
static int layout_rank(const struct side *side)
{
	return side->schema ?
		       1 + side->is_map + 2 * (side->schema->value.type->kind != KIND_BYTES) :
		       0;
}

struct printer {
	struct out *out;
	struct schema schema; /* with the forms of "as" */
	bool any;
};

static void printer_done(struct printer *printer)
{
	schema_done(&printer->schema);
}

static void print_difference(void *context, const void *key, const void *old, const void *new)
{
	struct printer *printer = context;

	if (!printer->any)
		out_array(printer->out, NULL);
	printer->any = true;
	out_object(printer->out, NULL);
	out_difference(printer->out, &printer->schema, "", key, old, new);
	out_end(printer->out);
}

/* Only the old side is held in memory. */
static int compare(struct side *old, struct side *new, const struct schema *schema,
		   const struct args *args, const struct context *ctx)
{
	cleanup(printer_done) struct printer printer = { .out = ctx->out,
							 .schema = schema_borrow(schema) };
	cleanup(comparer_done) struct comparer comparer = { .old = &old->entries,
							    .report = print_difference,
							    .context = &printer };
	cleanup(progress_end) struct progress_line line = {};
	int ret = typed_args_give_forms(&printer.schema, NULL, &args->map, ctx);

	entry_set_init(&old->entries, schema, NULL, progress_start(&line, false));
	ret = ret ?: side_read(old, ctx->err);
	progress_end(&line);
	if (ret)
		return ret;
	comparer_start(&comparer);
	entry_set_init(&new->entries, schema, NULL, NULL);
	new->entries.consume = comparer_add;
	new->entries.context = &comparer;
	ret = side_read(new, ctx->err);
	if (ret)
		return ret;
	comparer_add(&comparer, &new->entries);
	comparer_finish(&comparer);
	if (!printer.any)
		out_array(ctx->out, NULL);
	out_end(ctx->out);
	return printer.any ? STATUS_DIFFERENT : 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(side_close) struct side old = { .typed = TYPED_MAP_INIT },
					new = { .typed = TYPED_MAP_INIT };
	const struct schema *schema;
	int ret;

	if (streq(args->old.path ?: "", "-") && streq(args->new.path ?: "", "-"))
		return fail_usage(ctx->err, "only one side can be standard input");
	ret = side_open(&old, &args->old, &args->map, ctx->err) ?:
		      side_open(&new, &args->new, &args->map, ctx->err);
	if (ret)
		return ret;
	schema = layout_rank(&old) > layout_rank(&new) ? old.schema : new.schema;
	if (!schema)
		return hint(ctx->err,
			    fail(ctx->err, -EINVAL, "neither file has a header to give the types"),
			    "make one side a map, or a file from 'map save'");
	return compare(&old, &new, schema, args, ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_side, old, REQUIRED, "the old side"),
	PARAM(NULL, param_side, new, REQUIRED, "the new side"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_diff = {
	.summary = "Compare two maps or snapshots",
	.details = "The exit status is 3 if they differ.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map diff file rules.jsonl name rules",
};
