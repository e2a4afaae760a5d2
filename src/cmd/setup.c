#include "cmd/setup.h"

#include "cli/parser.h"
#include "cmd/selectors.h"
#include "kernel/map.h"
#include "object/libbpf_versions.h"

static int parse_type(struct parser *parser, const struct param *param, void *field)
{
	static const char *const common[] = { "xdp",	    "tc",	  "socket",
					      "kprobe",	    "tracepoint", "raw_tracepoint",
					      "perf_event", "cgroup/skb", "sockops" };
	struct prog_type *type = field;
	auto_free char *as_prefix = NULL;
	const char *word;
	int ret;

	for (size_t i = 0; i < ARRAY_SIZE(common); i++)
		parser_offer(parser, common[i]);
	ret = parser_word(parser, "a program type", &word);
	if (ret)
		return ret;
	type->given = true;
	as_prefix = xasprintf("%s/", word);
	if (libbpf_prog_type_by_name(word, &type->type, &type->attach_type) &&
	    libbpf_prog_type_by_name(as_prefix, &type->type, &type->attach_type))
		return libbpf_check_prog_section(word, parser->err) ?:
								      hint(parser->err,
									   fail_usage(parser->err, "unknown program type '%s'", word),
									   "a type is spelt as a section name: xdp, tc, socket, cgroup/skb, ...");
	return 0;
}

const struct param_type param_prog_type = { .syntax = "TYPE", .parse = parse_type };

static int parse_variable(struct parser *parser, const struct param *param, void *field)
{
	const char *word, *equals;
	int ret = parser_word(parser, "NAME=WORD", &word);

	if (ret)
		return ret;
	equals = strchr(word, '=');
	if (!equals || equals == word)
		return hint(parser->err, fail_usage(parser->err, "'%s' is not NAME=WORD", word),
			    "write the variable and its value as one word, such as: var port=443");
	*vec_add((struct variable_settings *)field) = (struct variable_setting){
		.name = must(strndup(word, equals - word)), .word = equals + 1, .as_typed = word
	};
	return 0;
}

static void release_variables(void *field)
{
	vec_each(variable, (struct variable_settings *)field)
		free((char *)variable->name);
	vec_done(field);
}

const struct param_type param_variable = { .syntax = "NAME=WORD",
					   .parse = parse_variable,
					   .release = release_variables };

/* A file that is called "id", "name" or "pinned" is still a file. */
static bool starts_live_map(const char *word)
{
	return word &&
	       word_index(word, (const char *const[]){ "id", "name", "pinned", NULL }, 0) >= 0 &&
	       access(word, F_OK);
}

static int parse_restore(struct parser *parser, const struct param *param, void *field)
{
	struct restore *restore = vec_add((struct restores *)field);
	int ret = parser_word(parser, "a map's name", &restore->map);

	if (ret)
		return ret;
	return starts_live_map(parser_peek(parser)) ?
		       parser_selector(parser, &map_kind, &restore->live) :
		       param_path.parse(parser, param, &restore->path);
}

const struct param_type param_restore = { .syntax = "MAP_NAME {FILE | MAP}",
					  .grammar = MAP_GRAMMAR,
					  .parse = parse_restore,
					  .release = vec_done };

bool setup_is_given(const struct setup_args *args)
{
	return args->type.given || args->variables.len || args->restores.len || args->folder;
}

int setup_from_args(struct object_setup *setup, struct map_sources *sources,
		    const struct setup_args *args, struct error *err)
{
	*setup = (struct object_setup){ .type = args->type,
					.keeps_known_types = true,
					.if_untyped = "add 'type TYPE', such as 'type xdp'",
					.variables = args->variables,
					.sources = sources,
					.private_maps = true };
	return map_sources_open(sources, &args->restores, args->folder, err);
}
