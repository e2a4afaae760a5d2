#include "cmd/map/fields.h"

#include "cli/parser.h"
#include "value/reshape.h"

/* An expression that was not quoted comes in several words, which break at these characters. */
#define JOINING "=!<>&,|"

static bool continues(const char *text, const char *next)
{
	size_t length = strlen(text);

	return next &&
	       ((length && strchr(JOINING, text[length - 1])) || (*next && strchr(JOINING, *next)));
}

static size_t last_condition_at(const char *text)
{
	size_t at = strlen(text);

	while (at && !strchr(",|", text[at - 1]))
		at--;
	return at + strspn(text + at, " ");
}

static int parse_where(struct parser *parser, const struct param *param, void *field)
{
	char **text = field;
	const char *word;
	int ret;

	if (parser_at_cursor(parser))
		offer_entry_fields(parser, last_condition_at(parser->cursor), "");
	ret = parser_word(parser, "a condition, such as 'value.packets > 100'", &word);
	if (ret)
		return ret;
	for (*text = xasprintf("%s", word); continues(*text, parser_peek(parser)); parser->next++) {
		auto_free char *before = *text;

		*text = xasprintf("%s %s", before, parser_peek(parser));
	}
	if (!parser_at_cursor(parser) || !continues(*text, ""))
		return 0;
	if (!(*text)[last_condition_at(*text)])
		offer_entry_fields(parser, 0, "");
	return AT_CURSOR;
}

const struct param_type param_where = {
	.syntax = "EXPR",
	.grammar = "EXPR := FIELD OP WORD, joined by \",\" (and) or \"||\" (or)\n"
		   "OP := == != < <= > >= &\n" FIELD_GRAMMAR,
	.parse = parse_where,
	.release = freep,
};

static int parse_field(struct parser *parser, const struct param *param, void *field)
{
	offer_entry_fields(parser, 0, "");
	return parser_word(parser, "a field, such as value.packets", field);
}

const struct param_type param_field = { .syntax = "FIELD", .parse = parse_field };

static int parse_edit(struct parser *parser, const struct param *param, void *field)
{
	struct field_edit *edit = vec_add((struct field_edits *)field);
	bool renames = param->type == &param_rename;
	int ret = parser_word(parser, param->type->syntax, &edit->from);
	const char *equals = ret ? NULL : strchr(edit->from, '=');

	if (!ret && renames != (equals != NULL))
		return hint(
			parser->err,
			fail_usage(parser->err, "'%s' is not %s", edit->from, param->type->syntax),
			"for example: rename value.pkts=value.packets drop value.spare");
	edit->to = equals ? equals + 1 : NULL;
	return ret;
}

const struct param_type param_rename = {
	.syntax = "FIELD=FIELD", .grammar = FIELD_GRAMMAR, .parse = parse_edit, .release = vec_done
};
const struct param_type param_drop = { .syntax = "FIELD", .parse = parse_edit };
