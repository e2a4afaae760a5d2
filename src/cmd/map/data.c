#include "cmd/map/data.h"

#include "cli/parser.h"
#include "cmd/map/typing.h"
#include "value/encode_words.h"
#include "value/readable.h"

#define DATA_GRAMMAR                                                                 \
	"DATA := [hex] BYTE...     one word for each byte\n"                         \
	"      | WORD              300  -1  DROP  true  eth0  10.0.0.0/8  or JSON\n" \
	"      | .FIELD=WORD...    .saddr=10.0.0.1 .limits.burst=20 .tags[1]=7"

const char *const update_flag_words[] = { "any", "noexist", "exist", NULL };

static void offer_names(struct parser *parser, size_t lead, const struct type *type)
{
	for (size_t i = 0; i < type->n_enumerators; i++)
		offer_after(parser, lead, type->enumerators[i].name, "");
	if (type->kind == KIND_BOOL) {
		offer_after(parser, lead, "true", "");
		offer_after(parser, lead, "false", "");
	}
}

/* Offers what may follow the part of ".path.name=word" that is typed so far. */
static void offer_fields(struct parser *parser, const struct layout *layout)
{
	const char *cursor = parser->cursor;
	const char *mark = strchr(cursor, '=') ?: strrchr(cursor, '.') ?: cursor;
	struct field field = whole(layout->type);
	size_t lead = mark - cursor;
	struct error ignored;

	if (field_follow(&field, cursor, lead, &ignored))
		return;
	if (*mark == '=') {
		offer_names(parser, lead + 1, field.type);
		return;
	}
	for (size_t i = 0; i < field.type->n_fields; i++) {
		const struct field *inner = &field.type->fields[i];
		auto_free char *name = xasprintf(".%s", inner->name);

		offer_after(parser, lead, name, readable_has_fields(inner->type) ? "." : "=");
	}
}

/* IS_FIRST is true if the cursor is on the first word of the DATA. */
static void offer_data(struct parser *parser, bool is_key, bool is_first)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	const struct layout *layout = is_key ? &typed.schema.key : &typed.schema.value;
	struct selector ignored;

	if (!parser_at_cursor(parser) || !typed_args_open_so_far(&typed, parser) || !layout->size)
		return;
	if (!is_key && map_is(&typed.map, MAP_OF_PROGS | MAP_OF_MAPS)) {
		(void)parser_selector(parser, map_value_kind(&typed.map), &ignored);
		return;
	}
	if (is_first)
		offer_names(parser, 0, layout->type);
	offer_fields(parser, layout);
}

static int parse_data(struct parser *parser, const struct param *param, struct data_words *data)
{
	bool is_key = param->type == &param_key;
	const char *first;
	int ret;

	if (!((const struct selector *)parser->args)->by)
		return fail_usage(parser->err, "the MAP comes before '%s'", param->keyword);
	offer_data(parser, is_key, true);
	data->at = parser->words + parser->next;
	ret = parser_word(parser, "DATA", &first);
	if (ret)
		return ret;
	data->count = data_extent(data->at, parser->count - parser->next + 1);
	parser->next += data->count - 1;
	if (*first == '.')
		offer_data(parser, is_key, false);
	return 0;
}

static int parse_key(struct parser *parser, const struct param *param, void *field)
{
	return parse_data(parser, param, field);
}

const struct param_type param_key = { .syntax = "DATA",
				      .grammar = DATA_GRAMMAR,
				      .parse = parse_key };

static int parse_keys_file(struct parser *parser, const struct param *param, void *field)
{
	parser_offer_files(parser);
	return parser_word(parser, "a file", &((struct data_words *)field)->file);
}

const struct param_type param_keys_file = { .syntax = "FILE", .parse = parse_keys_file };

/* True if the next two words are a keyword and its operand, such as "cpu 1". */
static bool argument_follows(const struct parser *parser)
{
	const char *word = parser_peek(parser);

	return parser->next + 1 < parser->count &&
	       (word_matches(word, "key", SHORTENS) ||
		word_index(word, (const char *const[]){ "keys", "cpu", "as", "types", NULL }, 0) >=
			0) &&
	       word_index(parser->words[parser->next + 1], update_flag_words, SHORTENS) < 0;
}

/* A word such as "name" is text in most maps, and starts a selector in a program array. */
static int parse_value(struct parser *parser, const struct param *param, void *field)
{
	struct data_words *value = field;
	int ret = parse_data(parser, param, value);

	if (ret || value->count > 1 || !param_prog.starts(*value->at) || argument_follows(parser))
		return ret;
	if (parser_at_cursor(parser)) {
		cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
		struct selector ignored;

		if (!typed_args_open_so_far(&typed, parser) ||
		    !map_is(&typed.map, MAP_OF_PROGS | MAP_OF_MAPS))
			return 0;
		parser->next--;
		return parser_selector(parser, map_value_kind(&typed.map), &ignored);
	}
	value->count += parser_peek(parser) != NULL;
	parser->next += value->count - 1;
	return 0;
}

const struct param_type param_value = { .syntax = "DATA",
					.grammar = DATA_GRAMMAR,
					.parse = parse_value };
