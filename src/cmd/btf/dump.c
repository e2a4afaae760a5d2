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
};

static bool starts_source(const char *word)
{
	return word_index(word, source_words, SHORTENS) >= 0;
}

static int parse_source(struct parser *parser, const struct param *param, void *field)
{
	struct btf_source *source = field;
	int ret = parser_choice(parser, source_words, SHORTENS);

	if (ret < 0)
		return ret;
	*source = (struct btf_source){ .kind = ret, .part = KEY_AND_VALUE };
	if (source->kind == FROM_FILE)
		return param_path.parse(parser, &(struct param){ .type = &param_path },
					&source->path);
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
