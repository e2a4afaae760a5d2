/* map dump */
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/listing.h"
#include "cmd/map/fields.h"
#include "maps/entry_output.h"
#include "maps/query.h"
#include "print/progress_line.h"

struct args {
	struct typed_args map;
	bool sum, inner;
	char *where;
	const char *sort;
	struct optional_u32 limit;
};

struct dump {
	const struct args *args;
	const struct context *ctx;
	struct out *out;
	struct error *err;
	struct progress *progress;
	enum entry_style style;
	struct json_writer *writer;
};

static int dump_entries(const struct dump *dump, const struct typed_map *typed);

static int open_by_id(struct typed_map *typed, uint32_t id, struct error *err)
{
	return typed_map_adopt(typed, object_open_id(&map_kind, id, err), err);
}

/* With "inner", the keywords that name fields are for the inner maps, and not for the outer one. */
static bool shows_inner(const struct dump *dump, const struct typed_map *typed)
{
	return dump->args->inner && map_is(&typed->map, MAP_OF_MAPS);
}

static int give_types(struct typed_map *typed, const struct dump *dump)
{
	if (shows_inner(dump, typed))
		return 0;
	return typed_args_lend(typed, &dump->args->map, dump->err) ?:
		       typed_args_give_forms(&typed->schema, NULL, &dump->args->map, dump->ctx);
}

/* In plain text each inner map is a block of its own, in the style that suits it. */
static int dump_inner(const struct dump *outer, struct entry_output *entries, const void *key,
		      const void *value)
{
	cleanup(typed_map_close) struct typed_map inner = TYPED_MAP_INIT;
	int ret = open_by_id(&inner, bits_load(value, 0, 32), outer->err);
	struct dump dump = *outer;

	if (ret)
		return ret == -ENOENT ? 0 : ret;
	ret = give_types(&inner, outer);
	if (ret)
		return ret;
	if (dump.writer) {
		entry_output_start(entries, key, value);
		json_write_key(dump.writer, "inner");
	} else {
		out_text(dump.out, "%s", entries->count++ ? "\n" : "");
		out_key(dump.out, entries->schema, NULL, "key", key);
		show_map_heading(dump.out, &inner.map.info);
		out_text(dump.out, "\n");
		dump.style = entry_style(dump.out, inner.schema.value_has_btf);
		dump.writer = entry_style_writer(dump.out, dump.style);
	}
	if (!map_check_walkable(&inner.map, dump.err)) {
		ret = dump_entries(&dump, &inner);
	} else {
		log_warning("%s", dump.err->message);
		if (dump.writer)
			json_write_null(dump.writer);
	}
	if (!ret && outer->writer)
		entry_output_end(entries);
	else if (!ret && dump.writer)
		json_write_newline(dump.writer);
	return ret;
}

static int dump_batch(const struct dump *dump, struct entry_output *entries,
		      const struct query *query, bool inner)
{
	for (uint32_t i = 0; i < query->batch.count; i++) {
		const void *key = query_key(query, i), *values = query_value(query, i);

		if (query->batch.unreadable) {
			entry_output_unreadable(entries, key, query->batch.unreadable);
		} else if (inner) {
			int ret = dump_inner(dump, entries, key, values);

			if (ret)
				return ret;
		} else {
			entry_output_start(entries, key, values);
			entry_output_end(entries);
		}
	}
	return ferror(dump->out->writer.file) ? out_flush(dump->out, dump->err) : 0;
}

static int dump_entries(const struct dump *dump, const struct typed_map *typed)
{
	bool inner = shows_inner(dump, typed);
	struct query_spec spec = { .where = inner ? NULL : dump->args->where,
				   .sort = inner ? NULL : dump->args->sort,
				   .limit = inner ? 0 : dump->args->limit.value };
	cleanup(entry_output_close) struct entry_output entries = {};
	cleanup(query_close) struct query query = {};
	int ret = query_open(&query, typed, &spec, dump->err);

	if (!ret)
		ret = entry_output_open(&entries, dump->out,
					inner && !dump->writer ? STYLE_HEX : dump->style,
					&typed->schema, dump->args->sum, dump->err);
	if (ret)
		return ret;
	query.cursor.progress = dump->progress;
	query.cursor.with_unreadable = !dump->out->human && !spec.where && !spec.sort;
	if (dump->writer)
		json_write_array(dump->writer);
	while (!ret && (ret = query_step(&query, dump->err)) > 0)
		ret = dump_batch(dump, &entries, &query, inner);
	if (!ret && dump->writer)
		json_write_end(dump->writer);
	if (!ret && dump->style == STYLE_HEX && !inner)
		out_text(dump->out, "Found %llu element%s\n", (unsigned long long)entries.count,
			 entries.count == 1 ? "" : "s");
	return ret;
}

/* Where a name matches several maps, each comes under its heading. */
static int dump_with_heading(const struct dump *dump, const struct typed_map *typed, bool first)
{
	struct out *out = dump->out;
	bool json = out->json;
	int ret;

	out->json = dump->writer;
	out_text(out, "%s", first ? "" : "\n");
	out_object(out, NULL);
	show_map_heading(out, &typed->map.info);
	out_text(out, "\n");
	out->json = json;
	if (dump->writer)
		json_write_key(dump->writer, "elements");
	ret = dump_entries(dump, typed);
	if (!ret && dump->writer)
		json_write_end(dump->writer);
	return ret;
}

struct typed_maps {
	struct typed_map *at;
	size_t len, cap;
};

static void typed_maps_close(struct typed_maps *maps)
{
	vec_each(typed, maps)
		typed_map_close(typed);
	vec_done(maps);
}

static int open_matches(struct typed_maps *maps, const struct dump *dump, bool *all_have_btf,
			struct error *err)
{
	const struct selector *selector = &dump->args->map.selector;
	auto_vec struct ids ids = {};
	int ret = object_find(&map_kind, selector, &ids, err);

	*all_have_btf = true;
	for (size_t i = 0; !ret && i < ids.len; i++) {
		struct typed_map *typed = vec_add(maps);

		ret = typed_map_adopt(typed, object_open(&map_kind, selector, ids.at[i], err), err);
		ret = ret ?: give_types(typed, dump);
		*all_have_btf &= typed->schema.value_has_btf;
	}
	return ret;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_maps_close) struct typed_maps maps = {};
	cleanup(progress_end) struct progress_line line = {};
	struct dump dump = { .args = args,
			     .ctx = ctx,
			     .out = ctx->out,
			     .err = ctx->err,
			     .progress = progress_start(&line, true) };
	bool has_btf;
	int ret = open_matches(&maps, &dump, &has_btf, ctx->err);

	ctx->out->human |= args->map.forms.len > 0;
	if (ret)
		return ret;
	dump.style = entry_style(ctx->out, has_btf);
	dump.writer = entry_style_writer(ctx->out, dump.style);
	if (maps.len > 1 && dump.writer)
		json_write_array(dump.writer);
	vec_each(typed, &maps) {
		ret = maps.len > 1 ? dump_with_heading(&dump, typed, typed == maps.at) :
				     dump_entries(&dump, typed);
		if (ret)
			return ret;
	}
	if (maps.len > 1 && dump.writer)
		json_write_end(dump.writer);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map; a name may match several"),
	PARAM("sum", param_flag, sum, 0, "add up each entry's per-CPU values"),
	PARAM("inner", param_flag, inner, 0, "show the entries of the maps that it holds"),
	PARAM("where", param_where, where, 0, "only the entries for which this holds"),
	PARAM("sort", param_field, sort, 0, "by this field, the largest first"),
	PARAM("limit", param_count, limit, 0, "at most this many entries"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_dump = {
	.summary = "Print all of a map's entries",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples =
		"bpfgauge -H map dump name flows\n"
		"bpfgauge -H map dump name verdicts sum\n"
		"bpfgauge -H map dump name flows where 'key.dport == 443' sort value.bytes limit 10\n"
		"bpfgauge -jH map dump name flows | jq '.[].key.saddr'",
};
