#include "cmd/costs.h"

#include "cli/parser.h"

/* So that a change of exactly the gate passes, whatever the rounding. */
#define ROUNDING 1e-9

const char *const cost_rankings[] = { "prog", "func", "line", NULL };

static int parse_object(struct parser *parser, const struct param *param, void *field)
{
	struct object_spec *spec = field;
	const char *word = NULL;
	int ret;

	if (parser_take(parser, "file"))
		return parser_path_and_name(parser, "a program's name", &spec->path, &spec->name);
	ret = parser_word(parser, "'file PATH'", &word);
	if (ret)
		return ret;
	return hint(parser->err, fail_usage(parser->err, "expected 'file PATH', not '%s'", word),
		    "this command loads a compiled object itself, as in: %s file prog.o",
		    parser->path);
}

const struct param_type param_object = { .syntax = "OBJECT",
					 .grammar = "OBJECT := file PATH [name NAME]",
					 .parse = parse_object };

int cost_args_check(const struct cost_args *args, const char *format, const struct context *ctx)
{
	if (args->gate.given && cost_args_count(args) == 1)
		return fail_usage(ctx->err, "'gate' needs something to compare with: 'vs'");
	if (format && cost_args_count(args) == 2)
		return fail_usage(ctx->err, "'format' shows one object, so it cannot go with 'vs'");
	if (format && ctx->out->json)
		return fail_usage(
			ctx->err,
			"with -j, standard output is JSON, so it cannot go with 'format'");
	if (streq_or_null(format, "pprof") && isatty(STDOUT_FILENO))
		return fail_usage(ctx->err,
				  "pprof's format is not text, so send it to a file or a pipe");
	return 0;
}

int costs_apply_gate(const struct costs *costs, const struct cost_args *args, const char *unit,
		     struct error *err)
{
	const struct program_cost *worst = costs_worst(costs), *lost = costs_lost(costs);

	if (!args->gate.given)
		return 0;
	if (worst && program_cost_change(worst) > args->gate.percent + ROUNDING) {
		log_warning("%s takes %.2f%% more %s, which is beyond the gate of %g%%",
			    worst->name, program_cost_change(worst), unit, args->gate.percent);
		return STATUS_DIFFERENT;
	}
	if (worst && !lost)
		return 0;
	return hint(
		err,
		fail(err, -ENODATA,
		     "the gate cannot be checked, since %s%s a figure in both objects",
		     lost ? lost->name : "no program", lost ? " does not have" : " has"),
		"programs are paired by name; to pair two others, add 'name NAME' to each object");
}
