#include "cmd/map/typing.h"

#include "cli/params.h"
#include "cli/parser.h"

void offer_after(struct parser *parser, size_t lead, const char *name, const char *tail)
{
	auto_free char *word = xasprintf("%.*s%s%s", (int)lead, parser->cursor, name, tail);

	parser_offer(parser, word);
}

struct offer {
	struct parser *parser;
	size_t lead;
	const char *tail;
};

static void offer_field(void *context, const char *name, const struct entry_field *field)
{
	const struct offer *offer = context;

	offer_after(offer->parser, offer->lead, name, offer->tail);
}

bool typed_args_open_so_far(struct typed_map *typed, struct parser *parser)
{
	const struct typed_args *args = parser->args;

	return args->selector.by &&
	       !typed_args_open(typed, args,
				&(struct context){ .out = &(struct out){}, .err = parser->err });
}

void offer_entry_fields(struct parser *parser, size_t lead, const char *tail)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;

	if (parser_at_cursor(parser) && typed_args_open_so_far(&typed, parser))
		entry_fields_each(&typed.schema, offer_field,
				  &(struct offer){ .parser = parser, .lead = lead, .tail = tail });
}

static int parse_as(struct parser *parser, const struct param *param, void *field)
{
	const char *word, *equals = parser_at_cursor(parser) ? strchr(parser->cursor, '=') : NULL;
	typeof(((struct typed_args *)NULL)->forms) *forms = field;
	int ret;

	for (const char *const *name = given_form_names; equals && *name; name++)
		offer_after(parser, equals + 1 - parser->cursor, *name, "");
	if (!equals)
		offer_entry_fields(parser, 0, "=");
	ret = parser_word(parser, "FIELD=FORM", &word);
	if (ret)
		return ret;
	equals = strchr(word, '=');
	ret = equals ? word_index(equals + 1, given_form_names, 0) : -1;
	if (ret < 0)
		return hint(
			parser->err, fail_usage(parser->err, "'%s' is not FIELD=FORM", word),
			"write one word, such as key.saddr=ipv4; the forms are ipv4, ipv6, mac, be, hex and text");
	*vec_add(forms) = (struct form_arg){ .field = word, .form = ret };
	return 0;
}

const struct param_type param_as = { .syntax = "FIELD=FORM",
				     .grammar = "FORM := ipv4 | ipv6 | mac | be | hex | text",
				     .parse = parse_as,
				     .release = vec_done };

static int parse_types(struct parser *parser, const struct param *param, void *field)
{
	struct types_arg *types = field;

	if (!parser_take(parser, "file"))
		return parser_selector(parser, &map_kind, &types->map);
	return parser_path_and_name(parser, "a map's name", &types->object.path,
				    &types->object.name);
}

const struct param_type param_types = { .syntax = "{MAP | file PATH [name NAME]}",
					.parse = parse_types };

static int lend_from_map(struct typed_map *typed, const struct selector *selector,
			 struct error *err)
{
	cleanup(map_close) struct map lender = MAP_INIT;
	auto_btf struct btf *btf = NULL;
	int ret = map_adopt(&lender, object_open_one(&map_kind, selector, err), err);

	if (ret)
		return ret;
	if (!lender.info.btf_value_type_id)
		return hint(err, fail(err, -ENODATA, "%s has no types either", lender.name),
			    "take them from an object: types file PATH");
	btf = btf_by_id(lender.info.btf_id);
	if (!btf)
		return fail_bpf(err, -errno, "cannot read the BTF of %s", lender.name);
	return schema_set_types(&typed->schema, &typed->map, btf, lender.info.btf_key_type_id,
				lender.info.btf_value_type_id, err);
}

/* With no NAME, this is the map of the same name, or else the only one of the same sizes. */
static int find_lender(struct bpf_map **found, const struct object_file *file, const char *name,
		       const struct bpf_map_info *info, struct error *err)
{
	char names[768] = "";
	size_t alike = 0;
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		bool fits = bpf_map__key_size(map) == info->key_size &&
			    bpf_map__value_size(map) == info->value_size;

		if (!bpf_map__btf_value_type_id(map))
			continue;
		TEXT_LIST(names, bpf_map__name(map));
		if (name ? streq(bpf_map__name(map), name) :
			   fits && !strncmp(bpf_map__name(map), info->name, BPF_OBJ_NAME_LEN - 1)) {
			*found = map;
			return 0;
		}
		if (!name && fits && !alike++)
			*found = map;
	}
	if (alike == 1)
		return 0;
	return hint(err,
		    name  ? fail(err, -ENOENT, "%s has no map '%s' with types", file->path, name) :
		    alike ? fail(err, -ENOTUNIQ, "several maps of %s have the right sizes",
				 file->path) :
			    fail(err, -ENOENT, "no map of %s has types of %u and %u bytes",
				 file->path, info->key_size, info->value_size),
		    "'name NAME' after the path chooses one; its maps with types: %s",
		    *names ? names : "none");
}

static int lend_from_object(struct typed_map *typed, const struct object_spec *spec,
			    struct error *err)
{
	cleanup(object_file_close) struct object_file file = {};
	struct bpf_map *lender = NULL;
	int ret = object_file_open(&file, spec->path, NULL, err);

	ret = ret ?: find_lender(&lender, &file, spec->name, &typed->map.info, err);
	return ret   ?:
		       schema_set_types(&typed->schema, &typed->map, bpf_object__btf(file.object),
					bpf_map__btf_key_type_id(lender),
					bpf_map__btf_value_type_id(lender), err);
}

int typed_args_lend(struct typed_map *typed, const struct typed_args *args, struct error *err)
{
	int ret = args->types.object.path ? lend_from_object(typed, &args->types.object, err) :
		  args->types.map.by	  ? lend_from_map(typed, &args->types.map, err) :
					    0;

	return ret ? within(err, ret, "types") : 0;
}

int typed_args_give_forms(struct schema *schema, struct schema *second,
			  const struct typed_args *args, const struct context *ctx)
{
	vec_each(as, &args->forms) {
		size_t length = strcspn(as->field, "=");
		int ret = schema_give_form(schema, as->field, length, as->form, ctx->err);
		struct error other;

		if (second && !schema_give_form(second, as->field, length, as->form, &other))
			ret = 0;
		ctx->err->usage = ret;
		if (ret)
			return within(ctx->err, ret, "as %s", as->field);
		if (memchr(as->field, '[', length))
			log_warning("as %s: the form applies to every element of the array",
				    as->field);
		ctx->out->human = true;
	}
	return 0;
}

int typed_args_open(struct typed_map *typed, const struct typed_args *args,
		    const struct context *ctx)
{
	int ret = typed_map_open(typed, &args->selector, ctx->err);

	ret = ret ?: typed_args_lend(typed, args, ctx->err);
	return ret ?: typed_args_give_forms(&typed->schema, NULL, args, ctx);
}

int typed_args_open_to_write(struct typed_map *typed, const struct typed_args *args,
			     const struct context *ctx)
{
	return typed_args_open(typed, args, ctx) ?: map_check_writable(&typed->map, ctx->err);
}
