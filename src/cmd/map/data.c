#include "cmd/map/data.h"

#include "base/text.h"
#include "cli/parser.h"
#include "cmd/selectors.h"
#include "kernel/prog.h"
#include "maps/keys_file.h"
#include "value/readable.h"
#include "value/words.h"

#define DATA_GRAMMAR                                                                 \
	"DATA := [hex] BYTE...     one word for each byte\n"                         \
	"      | WORD              300  -1  DROP  true  eth0  10.0.0.0/8  or JSON\n" \
	"      | .FIELD=WORD...    .saddr=10.0.0.1 .limits.burst=20 .tags[1]=7"

int map_arg_open(const struct map_arg *arg, struct error *err)
{
	return arg->typed->map.fd >= 0 ? 0 : typed_map_open(arg->typed, &arg->selector, err);
}

int map_arg_open_to_write(const struct map_arg *arg, struct error *err)
{
	return map_arg_open(arg, err) ?: map_check_writable(&arg->typed->map, err);
}

static bool starts_map(const char *word)
{
	return param_map.starts(word);
}

static int parse_map(struct parser *parser, const struct param *param, void *field)
{
	struct map_arg *arg = field;

	arg->typed = xmemdup(&(struct typed_map)TYPED_MAP_INIT, sizeof(*arg->typed));
	return param_map.parse(parser, param, &arg->selector);
}

static void release_map(void *field)
{
	struct map_arg *arg = field;

	if (arg->typed)
		typed_map_close(arg->typed);
	free(take_ptr(arg->typed));
}

const struct param_type param_map_arg = {
	.syntax = "MAP",
	.grammar = MAP_GRAMMAR,
	.starts = starts_map,
	.parse = parse_map,
	.release = release_map,
};

static void offer_after(struct parser *parser, size_t lead, const char *name, const char *tail)
{
	auto_free char *word = xasprintf("%.*s%s%s", (int)lead, parser->cursor, name, tail);

	parser_offer(parser, word);
}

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

static int parse_data(struct parser *parser, const struct param *param, const struct layout *layout,
		      struct patch *patch)
{
	const char *word;
	int ret;

	if (parser_at_cursor(parser)) {
		offer_names(parser, 0, layout->type);
		offer_fields(parser, layout);
	}
	ret = parser_word(parser, "DATA", &word);
	if (ret)
		return ret;
	parser->next--;
	patch_init(patch, layout);
	ret = encode_words(patch, parser->words + parser->next, parser->count - parser->next,
			   parser->err);
	if (ret < 0)
		return within(parser->err, ret, "%s", param->keyword);
	parser->next += ret;
	if (parser_at_cursor(parser) && *word == '.')
		offer_fields(parser, layout);
	return 0;
}

static int parse_key(struct parser *parser, const struct param *param, void *field)
{
	const struct map_arg *map = parser->args;
	int ret = map->typed ? map_arg_open(map, parser->err) :
			       fail_usage(parser->err, "the MAP comes before 'key'");

	if (!ret && !map->typed->schema.key.size)
		return hint(parser->err,
			    fail_usage(parser->err, "%s is a %s, which has no keys",
				       map->typed->map.name,
				       map_type_name(map->typed->map.info.type)),
			    "leave out the key");
	return ret   ?:
		       parse_data(parser, param, &map->typed->schema.key,
				  &((struct key_arg *)field)->key);
}

static void release_key(void *field)
{
	patch_done(&((struct key_arg *)field)->key);
}

const struct param_type param_key = {
	.syntax = "DATA",
	.grammar = DATA_GRAMMAR,
	.parse = parse_key,
	.release = release_key,
};

static int parse_keys_file(struct parser *parser, const struct param *param, void *field)
{
	parser_offer_files(parser);
	return parser_word(parser, "a file", &((struct key_arg *)field)->file);
}

const struct param_type param_keys_file = { .syntax = "FILE", .parse = parse_keys_file };

/* The value is the object's id. */
static int parse_object(struct parser *parser, const struct typed_map *typed, struct value_arg *arg)
{
	const struct object_kind *kind = map_is(&typed->map, MAP_OF_PROGS) ? &prog_kind : &map_kind;
	struct selector selector = {};
	struct identity identity;
	int ret = parser_selector(parser, kind, &selector);
	int fd = ret ?: object_open_one(kind, &selector, parser->err);

	if (fd < 0)
		return fd;
	patch_init(&arg->value, &typed->schema.value);
	arg->object = fd;
	ret = kind->identify(fd, false, &identity);
	if (ret)
		return fail_bpf(parser->err, ret, "cannot read the %s's details", kind->noun);
	return patch_set_bytes(&arg->value, 0, &identity.id, sizeof(identity.id), parser->err);
}

static int parse_value(struct parser *parser, const struct param *param, void *field)
{
	const struct map_arg *map = parser->args;
	struct value_arg *arg = field;
	int ret = map->typed ? map_arg_open(map, parser->err) :
			       fail_usage(parser->err, "the MAP comes before 'value'");

	arg->object = -1;
	if (ret)
		return ret;
	if (map_is(&map->typed->map, MAP_OF_PROGS | MAP_OF_MAPS))
		return parse_object(parser, map->typed, arg);
	return parse_data(parser, param, &map->typed->schema.value, &arg->value);
}

static void release_value(void *field)
{
	struct value_arg *arg = field;

	if (arg->value.bytes)
		closep(&arg->object);
	patch_done(&arg->value);
}

const struct param_type param_value = {
	.syntax = "DATA",
	.grammar = DATA_GRAMMAR,
	.parse = parse_value,
	.release = release_value,
};

int key_arg_read(const struct key_arg *arg, struct entry_set *keys, struct error *err)
{
	if (!keys->schema->key.size && arg->file)
		return fail_usage(err, "a %s has no keys", map_type_name(keys->schema->map_type));
	if (arg->file)
		return keys_file_read(keys, arg->file, err);
	if (keys->schema->key.size && !arg->key.layout)
		return fail_usage(err, "this needs a key: 'key DATA' or 'keys FILE'");
	return entry_set_add(keys, arg->key.bytes ?: (const unsigned char *)"", NULL, err);
}
