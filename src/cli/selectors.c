#include "cli/selectors.h"

#include "base/cleanup.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/params.h"
#include "cli/parser.h"
#include "kernel/bpffs.h"
#include "kernel/map.h"
#include "kernel/prog.h"

/* In the order of enum select_by. */
static const char *const prog_words[] = { "id", "name", "pinned", "tag", NULL };
static const char *const map_words[] = { "id", "name", "pinned", NULL };

static void offer_pins(struct parser *parser, const struct object_kind *kind)
{
	cleanup(pins_free) struct pins pins = {};

	pins_find(&pins, kind);
	vec_each(pin, &pins)
		parser_offer(parser, pin->path);
}

static void offer_live(struct parser *parser, const struct object_kind *kind, enum select_by by)
{
	struct error ignored;
	uint32_t id = 0;
	int fd;

	while ((fd = object_next(kind, &id, &ignored)) >= 0) {
		struct identity identity;
		auto_free char *text = NULL;

		if (!kind->identify(fd, true, &identity)) {
			text = by == BY_ID ?
				       xasprintf("%u", id) :
			       by == BY_TAG ?
				       xasprintf("%016llx", (unsigned long long)identity.tag) :
				       xasprintf("%s", identity.name);
			if (*text)
				parser_offer(parser, text);
		}
		close(fd);
	}
}

int parser_selector(struct parser *parser, const struct object_kind *kind,
		    struct selector *selector)
{
	int ret = parser_choice(parser, kind == &prog_kind ? prog_words : map_words, SHORTENS);

	if (ret < 0)
		return ret;
	selector->by = BY_ID + ret;
	if (parser_at_cursor(parser) && selector->by == BY_PIN)
		offer_pins(parser, kind);
	else if (parser_at_cursor(parser))
		offer_live(parser, kind, selector->by);

	if (selector->by == BY_ID)
		return parser_u32(parser, "an id", &selector->id);
	ret = parser_word(parser,
			  selector->by == BY_NAME ? "a name" :
			  selector->by == BY_PIN  ? "a path" :
						    "a tag",
			  &selector->text);
	if (ret || selector->by != BY_TAG)
		return ret;
	if (strlen(selector->text) != 16 ||
	    parse_u64(selector->text, 16, UINT64_MAX, &selector->tag))
		return fail_usage(parser->err, "a tag is 16 hexadecimal digits, not '%s'",
				  selector->text);
	return 0;
}

static bool starts_prog(const char *word)
{
	return word_index(word, prog_words, SHORTENS) >= 0;
}

static int parse_prog(struct parser *parser, const struct param *param, void *field)
{
	return parser_selector(parser, &prog_kind, field);
}

const struct param_type param_prog = {
	.syntax = "PROG",
	.grammar = PROG_GRAMMAR,
	.starts = starts_prog,
	.parse = parse_prog,
};

static bool starts_progs(const char *word)
{
	return streq(word, "all") || starts_prog(word);
}

static int parse_progs(struct parser *parser, const struct param *param, void *field)
{
	struct prog_selection *selection = field;

	if (!parser_take(parser, "all"))
		return parser_selector(parser, &prog_kind, vec_add(&selection->selectors));
	selection->all = true;
	return 0;
}

static void release_progs(void *field)
{
	vec_free(&((struct prog_selection *)field)->selectors);
}

const struct param_type param_progs = {
	.syntax = "{PROG... | all}",
	.grammar = PROG_GRAMMAR,
	.starts = starts_progs,
	.parse = parse_progs,
	.release = release_progs,
};

static bool starts_map(const char *word)
{
	return word_index(word, map_words, SHORTENS) >= 0;
}

static int parse_map(struct parser *parser, const struct param *param, void *field)
{
	return parser_selector(parser, &map_kind, field);
}

const struct param_type param_map = {
	.syntax = "MAP",
	.grammar = MAP_GRAMMAR,
	.starts = starts_map,
	.parse = parse_map,
};
