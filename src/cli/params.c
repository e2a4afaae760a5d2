#include "cli/params.h"

#include <ctype.h>
#include <net/if.h>

#include "base/number.h"
#include "cli/parser.h"

static int parse_flag(struct parser *parser, const struct param *param, void *field)
{
	*(bool *)field = true;
	return 0;
}

const struct param_type param_flag = { .syntax = "", .parse = parse_flag };

static int parse_word(struct parser *parser, const struct param *param, void *field)
{
	return parser_word(parser, param->syntax ?: param->type->syntax, field);
}

const struct param_type param_word = { .syntax = "NAME", .parse = parse_word };

static int parse_path(struct parser *parser, const struct param *param, void *field)
{
	parser_offer_files(parser);
	return parse_word(parser, param, field);
}

const struct param_type param_path = { .syntax = "FILE", .parse = parse_path };

int parser_path_and_name(struct parser *parser, const char *what, const char **path,
			 const char **name)
{
	int ret = parse_path(parser, &(struct param){ .type = &param_path }, path);

	return ret || !parser_take(parser, "name") ? ret : parser_word(parser, what, name);
}

int parser_u32(struct parser *parser, const char *what, uint32_t *value)
{
	const char *word;
	uint64_t number;
	int ret = parser_word(parser, what, &word);

	if (ret)
		return ret;
	if (parse_u64(word, 0, UINT32_MAX, &number))
		return fail_usage(parser->err, "expected %s from 0 to %u, not '%s'", what,
				  UINT32_MAX, word);
	*value = (uint32_t)number;
	return 0;
}

static int parse_u32(struct parser *parser, const struct param *param, void *field)
{
	struct optional_u32 *number = field;

	number->given = true;
	return parser_u32(parser, "a number", &number->value);
}

const struct param_type param_u32 = { .syntax = "N", .parse = parse_u32 };

static int parse_count(struct parser *parser, const struct param *param, void *field)
{
	int ret = parse_u32(parser, param, field);

	if (!ret && !((struct optional_u32 *)field)->value)
		return fail_usage(parser->err, "the %s must be above 0", param->keyword);
	return ret;
}

const struct param_type param_count = { .syntax = "N", .parse = parse_count };

/* A leading '-' also counts, so that the error can say that the duration is negative. */
static bool starts_duration(const char *word)
{
	return isdigit((unsigned char)word[0]) || word[0] == '.' || word[0] == '-';
}

static int parse_duration_param(struct parser *parser, const struct param *param, void *field)
{
	const char *word, *fault;
	int ret = parser_word(parser, "a duration", &word);

	if (ret)
		return ret;
	ret = parse_duration(word, field);
	if (!ret)
		return 0;
	fault = *word == '-'   ? "is negative" :
		ret == -ERANGE ? "is zero or too long" :
				 "is not a number with a known unit";
	return hint(parser->err, fail_usage(parser->err, "the duration '%s' %s", word, fault),
		    "write seconds, or add a unit: 5, 0.5, 500ms, 2m");
}

const struct param_type param_duration = {
	.syntax = "DURATION",
	.grammar = "DURATION := 5 | 0.5 | 500ms | 2m",
	.starts = starts_duration,
	.parse = parse_duration_param,
};

static int parse_choice(struct parser *parser, const struct param *param, void *field)
{
	int index = parser_choice(parser, param->choices, param->flags & SHORTENS);

	if (index < 0)
		return index;
	*(int *)field = index + 1;
	return 0;
}

const struct param_type param_choice = { .parse = parse_choice };

static int parse_device(struct parser *parser, const struct param *param, void *field)
{
	struct if_nameindex *devices = parser_at_cursor(parser) ? if_nameindex() : NULL;
	unsigned int *index = field;
	const char *name;
	int ret;

	for (size_t i = 0; devices && devices[i].if_name; i++)
		parser_offer(parser, devices[i].if_name);
	if (devices)
		if_freenameindex(devices);
	ret = parser_word(parser, "a network device", &name);
	if (ret)
		return ret;
	*index = if_nametoindex(name);
	if (!*index)
		return hint(parser->err,
			    fail(parser->err, -ENODEV, "no device is named '%s'", name),
			    "'ip link' lists the network devices");
	return 0;
}

const struct param_type param_device = { .syntax = "NAME", .parse = parse_device };

/* Takes all the words that are left. */
static int parse_command(struct parser *parser, const struct param *param, void *field)
{
	if (parser->cursor) {
		out_text(parser->out, "%s\n", parser_peek(parser) ? "files" : "commands");
		return AT_CURSOR;
	}
	if (!parser_peek(parser))
		return fail_usage(parser->err, "expected a command after '--'");
	*(char *const **)field = parser->words + parser->next;
	parser->count = parser->next;
	return 0;
}

const struct param_type param_command = { .syntax = "COMMAND...", .parse = parse_command };

static int parse_percentage(struct parser *parser, const struct param *param, void *field)
{
	struct percentage *percentage = field;
	const char *word;
	int ret = parser_word(parser, "a percentage", &word);

	percentage->given = true;
	if (!ret && parse_decimal(word, "%", &percentage->percent))
		return fail_usage(parser->err, "the %s is a percentage from 0 up, not '%s'",
				  param->keyword, word);
	return ret;
}

const struct param_type param_percentage = { .syntax = "PERCENT", .parse = parse_percentage };
