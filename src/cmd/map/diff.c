/* map diff */
#include "base/text.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "maps/difference.h"
#include "maps/snapshot.h"
#include "print/progress_line.h"

struct side_arg {
	struct selector map;
	const char *path;
};

struct args {
	struct side_arg old, new;
};

static bool starts_side(const char *word)
{
	return streq(word, "file") || param_map.starts(word);
}

static int parse_side(struct parser *parser, const struct param *param, void *field)
{
	struct side_arg *side = field;

	parser_offer(parser, "file");
	if (!streq(parser_peek(parser) ?: "", "file"))
		return param_map.parse(parser, param, &side->map);
	parser->next++;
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

static int side_open(struct side *side, const struct side_arg *arg, struct error *err)
{
	int ret = arg->path ? snapshot_open(&side->snapshot, arg->path, err) :
			      typed_map_open(&side->typed, &arg->map, err);

	side->is_map = !arg->path;
	side->schema = side->is_map		 ? &side->typed.schema :
		       side->snapshot.has_header ? &side->snapshot.schema :
						   NULL;
	return ret;
}

static int side_read(struct side *side, const struct schema *schema, struct progress *progress,
		     struct error *err)
{
	entry_set_init(&side->entries, schema, NULL, progress);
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

static bool values_equal(const struct schema *schema, const void *a, const void *b)
{
	for (uint32_t cpu = 0; cpu < (schema->n_cpus ?: 1); cpu++)
		if (memcmp(schema_value(schema, a, cpu).bytes, schema_value(schema, b, cpu).bytes,
			   schema->value.size) != 0)
			return false;
	return true;
}

static bool show_differences(struct out *out, const struct entry_set *old,
			     const struct entry_set *new)
{
	bool any = false;

	out_array(out, NULL);
	for (size_t i = 0; i < old->keys.count; i++) {
		const void *key = keyset_key(&old->keys, i);
		size_t new_index = keyset_find(&new->keys, key);
		const void *values =
			new_index == KEY_ABSENT ? NULL : entry_set_values(new, new_index);

		if (values && values_equal(old->schema, entry_set_values(old, i), values))
			continue;
		out_difference(out, old->schema, key, entry_set_values(old, i), values);
		any = true;
	}
	for (size_t i = 0; i < new->keys.count; i++) {
		if (keyset_find(&old->keys, keyset_key(&new->keys, i)) != KEY_ABSENT)
			continue;
		out_difference(out, new->schema, keyset_key(&new->keys, i), NULL,
			       entry_set_values(new, i));
		any = true;
	}
	out_end(out);
	return any;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(side_close) struct side old = { .typed = TYPED_MAP_INIT },
					new = { .typed = TYPED_MAP_INIT };
	cleanup(progress_end) struct progress_line line = {};
	struct progress *progress = progress_start(&line, false);
	const struct schema *schema;
	int ret;

	if (streq(args->old.path ?: "", "-") && streq(args->new.path ?: "", "-"))
		return fail_usage(ctx->err, "only one side can be standard input");
	ret = side_open(&old, &args->old, ctx->err) ?: side_open(&new, &args->new, ctx->err);
	if (ret)
		return ret;
	schema = layout_rank(&old) > layout_rank(&new) ? old.schema : new.schema;
	if (!schema)
		return hint(ctx->err,
			    fail(ctx->err, -EINVAL, "neither file has a header to give the types"),
			    "make one side a map, or a file from 'map save'");
	ret = side_read(&old, schema, progress, ctx->err) ?:
		      side_read(&new, schema, progress, ctx->err);
	progress_end(&line);
	return ret ?: show_differences(ctx->out, &old.entries, &new.entries) ? STATUS_DIFFERENT : 0;
}

static const struct param params[] = {
	PARAM(NULL, param_side, old, REQUIRED, "the old side"),
	PARAM(NULL, param_side, new, REQUIRED, "the new side"),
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
