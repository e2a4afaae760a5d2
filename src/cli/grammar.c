#include "cli/grammar.h"

#include "base/text.h"
#include "cli/flags.h"
#include "cli/help.h"
#include "cli/params.h"

static int parse_verb(struct parser *parser)
{
	struct near_names near = {};
	const struct verb *verb;
	int ret;

	for (verb = parser->command->verbs; verb->word; verb++)
		parser_offer(parser, verb->word);
	ret = parser_word(parser, "a command", &near.word);
	if (ret)
		return ret;
	for (verb = parser->command->verbs; verb->word; verb++) {
		if (word_matches(near.word, verb->word, verb->flags))
			break;
		if (!(verb->flags & CHANGES))
			near_names_consider(&near, verb->word);
	}
	if (!verb->word) {
		ret = fail_usage(parser->err, "'%s' has no command '%s'", parser->path, near.word);
		return *near.list ? hint(parser->err, ret, "did you mean %s?", near.list) : ret;
	}
	if (verb->command) {
		parser->command = verb->command;
		TEXT_APPEND(parser->path, " %s", verb->word);
	} else {
		parser->wants_help = true;
	}
	return 0;
}

/* A bit mask of params, by their index in the table. */
typedef uint64_t param_set;

static param_set sharing_field(const struct param *params, const struct param *one)
{
	param_set set = 0;

	for (const struct param *param = params; param->type; param++)
		if (param->offset == one->offset)
			set |= UINT64_C(1) << (param - params);
	return set;
}

static const struct param *first_missing(const struct param *params, param_set given)
{
	for (const struct param *param = params; param->type; param++)
		if ((param->flags & REQUIRED) && !(given & sharing_field(params, param)))
			return param;
	return NULL;
}

static bool takes_any_word(const struct param *param)
{
	return !param->keyword && !param->type->starts;
}

/*
 * True if PARAM can come next. A param that accepts any word is allowed only after the required
 * params before it have been given.
 */
static bool is_allowed_next(const struct param *params, const struct param *param, param_set given)
{
	const struct param *missing = first_missing(params, given);

	if (takes_any_word(param) && missing && missing < param)
		return false;
	return (param->flags & REPEATS) || !(given & sharing_field(params, param));
}

static bool starts_param(const char *word, const struct param *param)
{
	if (param->keyword)
		return word_matches(word, param->keyword, param->flags) ||
		       (param->alias && streq(word, param->alias));
	return param->type->starts && param->type->starts(word);
}

/*
 * Returns the first param that matches WORD. A repeating param that accepts any word is used only
 * if no other param matches.
 */
static const struct param *param_for(const char *word, const struct param *params, param_set given)
{
	const struct param *leftover = NULL;

	for (const struct param *param = params; param->type; param++) {
		bool open = is_allowed_next(params, param, given);

		if (open && takes_any_word(param) && (param->flags & REPEATS))
			leftover = param;
		else if (open && (takes_any_word(param) || starts_param(word, param)))
			return param;
	}
	for (const struct param *param = params; param->type; param++)
		if (starts_param(word, param))
			return param;
	return leftover;
}

static int parse_param(struct parser *parser, const struct param *param)
{
	return param->type->parse(parser, param, (char *)parser->args + param->offset);
}

static int offer_params(struct parser *parser, const struct param *params, param_set given)
{
	const struct param *missing = first_missing(params, given);

	for (const struct param *param = params; param->type; param++) {
		if (!is_allowed_next(params, param, given))
			continue;
		if (param->alias && parser->command->takes_flags)
			parser_offer(parser, param->alias);
		if (param->keyword)
			parser_offer(parser, param->keyword);
		else
			parse_param(parser, param);
		if (param == missing && !param->keyword)
			break;
	}
	return AT_CURSOR;
}

static int fail_expected(struct parser *parser, const struct param *param, const char *instead)
{
	auto_free char *syntax = help_param_syntax(param);
	int ret = instead ? fail_usage(parser->err, "expected %s, not '%s'", syntax, instead) :
			    fail_usage(parser->err, "'%s' needs %s", parser->path, syntax);

	if (param->type->grammar)
		error_hint(parser->err, "%s", param->type->grammar);
	return ret;
}

/* If the command takes a COMMAND argument, parses the words after "--" as that argument. */
static int split_off_command(struct parser *parser, const struct param *params)
{
	for (const struct param *param = params; param->type; param++) {
		if (param->type != &param_command || parser->dashes == SIZE_MAX)
			continue;
		if (parser->dashes < parser->next)
			return 0;
		parser->next = parser->dashes;
		return parse_param(parser, param);
	}
	return 0;
}

static int parse_params(struct parser *parser)
{
	const struct param *params = parser->command->params ?: &(const struct param){};
	size_t first = parser->next;
	const struct param *param;
	param_set given = 0;
	const char *word;
	int ret;

	parser->args = xcalloc(1, parser->command->args_size);
	ret = split_off_command(parser, params);
	if (ret)
		return ret;
	for (parser->next = first; (word = parser_peek(parser));) {
		if (streq(word, "help")) {
			parser->wants_help = true;
			return 0;
		}
		param = param_for(word, params, given);
		if (!param && first_missing(params, given))
			return fail_expected(parser, first_missing(params, given), word);
		if (!param)
			return fail_usage(parser->err, "'%s' does not take '%s'", parser->path,
					  word);
		if (!is_allowed_next(params, param, given))
			return fail_usage(parser->err,
					  "'%s' repeats or contradicts an earlier argument", word);
		given |= sharing_field(params, param);
		parser->next += param->keyword != NULL;
		ret = parse_param(parser, param);
		if (ret)
			return ret;
	}
	if (parser_at_cursor(parser))
		return offer_params(parser, params, given);
	param = first_missing(params, given);
	return param ? fail_expected(parser, param, NULL) : 0;
}

static int parse_words(struct parser *parser)
{
	int ret = 0;

	while (!ret && parser->command->verbs && (parser_peek(parser) || parser_at_cursor(parser)))
		ret = parse_verb(parser);
	if (!ret && parser->command->takes_flags)
		ret = flags_respell(parser);
	if (ret || parser->wants_help)
		return ret;
	if (parser->command->verbs && !parser->command->by_default) {
		parser->wants_help = true;
		return 0;
	}
	parser->command = parser->command->by_default ?: parser->command;
	return parse_params(parser);
}

int grammar_parse(struct parser *parser, const struct command *root)
{
	int ret;

	parser->command = root;
	ret = parse_words(parser);
	if (ret && parser->err->usage && !*parser->err->hint)
		error_hint(parser->err, "see '%s help'", parser->path);
	return ret;
}
