/* btf dump */
#include "cli/params.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "code/btf_output.h"
#include "kernel/map.h"
#include "kernel/prog.h"

enum source_kind {
	FROM_MAP,
	FROM_PROG,
	FROM_ID,
	FROM_FILE
};
enum map_part {
	KEY,
	VALUE,
	KEY_AND_VALUE,
	ALL
};

static const char *const source_words[] = { "map", "prog", "id", "file", NULL };
static const char *const part_words[] = { "key", "value", "kv", "all", NULL };

struct btf_source {
	enum source_kind kind;
	struct selector object;
	enum map_part part;
	const char *path;
};

struct args {
	struct btf_source source;
	int format;
	bool unsorted;
	struct ids roots;
};

static bool starts_source(const char *word)
{
	return word_index(word, source_words, SHORTENS) >= 0;
}

static int parse_file(struct parser *parser, const char **path)
{
	int ret = param_path.parse(parser, &(struct param){ .type = &param_path }, path);

	if (ret || !streq_or_null(parser_peek(parser), "file"))
		return ret;
	return hint(
		parser->err, fail_usage(parser->err, "'btf dump' reads one file at a time"),
		"merging several files into one header is a build step, and stays with bpftool");
}

static int parse_source(struct parser *parser, const struct param *param, void *field)
{
	struct btf_source *source = field;
	int ret = parser_choice(parser, source_words, SHORTENS);

	if (ret < 0)
		return ret;
	*source = (struct btf_source){ .kind = ret, .part = KEY_AND_VALUE };
	if (source->kind == FROM_FILE)
		return parse_file(parser, &source->path);
	if (source->kind == FROM_ID) {
		parser->next--;
		return parser_selector(parser, &btf_object_kind, &source->object);
	}
	ret = parser_selector(parser, source->kind == FROM_MAP ? &map_kind : &prog_kind,
			      &source->object);
	if (ret || source->kind != FROM_MAP)
		return ret;
	for (size_t i = 0; part_words[i]; i++)
		parser_offer(parser, part_words[i]);
	if (word_index(parser_peek(parser) ?: "", part_words, SHORTENS) >= 0)
		source->part = parser_choice(parser, part_words, SHORTENS);
	return 0;
}

static const struct param_type param_source = {
	.syntax = "BTF_SRC",
	.grammar =
		"BTF_SRC := id N | prog PROG | map MAP [key|value|kv|all] | file FILE\n" PROG_GRAMMAR
		"\n" MAP_GRAMMAR,
	.starts = starts_source,
	.parse = parse_source,
};

static int parse_root(struct parser *parser, const struct param *param, void *field)
{
	return parser_u32(parser, "a type's id", vec_add((struct ids *)field));
}

static const struct param_type param_root = { .syntax = "N",
					      .parse = parse_root,
					      .release = vec_done };

static int fail_no_btf(const char *name, struct error *err)
{
	return hint(err, fail(err, -ENOENT, "%s has no BTF", name), "compile it with -g");
}

static int open_map(struct split_btf *split, const struct btf_source *source, struct ids *roots,
		    struct error *err)
{
	cleanup(map_close) struct map map = MAP_INIT;
	int ret = map_adopt(&map, object_open_one(&map_kind, &source->object, err), err);

	if (ret || !map.info.btf_id)
		return ret ?: fail_no_btf(map.name, err);
	if (source->part == KEY || source->part == KEY_AND_VALUE)
		*vec_add(roots) = map.info.btf_key_type_id;
	if (source->part == VALUE || source->part == KEY_AND_VALUE)
		*vec_add(roots) = map.info.btf_value_type_id;
	return split_btf_open_id(split, map.info.btf_id, err);
}

static int open_source(struct split_btf *split, const struct btf_source *source, struct ids *roots,
		       struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	int ret;

	if (source->kind == FROM_FILE)
		return split_btf_open_file(split, source->path, err);
	if (source->kind == FROM_ID)
		return split_btf_open_id(split, source->object.id, err);
	if (source->kind == FROM_MAP)
		return open_map(split, source, roots, err);
	ret = prog_open(&prog, &source->object, err);
	if (ret || !prog.info.btf_id)
		return ret ?: fail_no_btf(prog.name, err);
	return split_btf_open_id(split, prog.info.btf_id, err);
}

/* The types that root_id names take the place of a map's key and value. */
static int choose_roots(struct ids *roots, const struct ids *given, const struct btf *btf,
			struct error *err)
{
	if (given->len)
		roots->len = 0;
	vec_each(id, given) {
		if (*id >= btf__type_cnt(btf))
			return hint(err, fail(err, -ENOENT, "no type has id %u", *id),
				    "the last type has id %u", btf__type_cnt(btf) - 1);
		*vec_add(roots) = *id;
	}
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(split_btf_close) struct split_btf split = {};
	auto_vec struct ids roots = {};
	bool as_c = args->format == 2;
	int ret = ctx->options->base_btf ?
			  split_btf_open_file(&split, ctx->options->base_btf, ctx->err) :
			  0;

	if (as_c && ctx->out->json)
		return fail_usage(ctx->err, "'format c' has no JSON output");
	if (!ret)
		split.base = take_ptr(split.btf);
	ret = ret ?: open_source(&split, &args->source, &roots, ctx->err);
	ret = ret ?: choose_roots(&roots, &args->roots, split.btf, ctx->err);
	if (ret || as_c)
		return ret ?: out_btf_c(ctx->out, split.btf, &roots, ctx->err);
	out_btf_raw(ctx->out, split.btf, &roots);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_source, source, REQUIRED, "where to read the types from"),
	PARAM("format", param_choice, format, SHORTENS,
	      "raw: one line per type; c: a C header for CO-RE",
	      .choices = (const char *const[]){ "raw", "c", NULL }),
	PARAM("unsorted", param_flag, unsorted, SHORTENS,
	      "no effect; the types are always in the order of their ids"),
	PARAM("root_id", param_root, roots, SHORTENS | REPEATS,
	      "only this type, and in C what it needs"),
	{},
};

const struct command cmd_btf_dump = {
	.summary = "Show the types of a file, a program, a map or the kernel",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge btf dump file /sys/kernel/btf/vmlinux format c >vmlinux.h\n"
		    "bpfgauge btf dump map name rules format c",
};
