#include "cmd/selectors.h"

#include "base/cleanup.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/params.h"
#include "cli/parser.h"
#include "kernel/btf_object.h"
#include "kernel/link.h"
#include "kernel/map.h"
#include "kernel/pins.h"
#include "kernel/prog.h"

static const char *const selector_words[] = {
	[BY_ID] = "id", [BY_NAME] = "name", [BY_PIN] = "pinned", [BY_TAG] = "tag"
};

/*
 * Lists the selector keywords that KIND accepts. WORDS must have room for all of them and a NULL.
 */
static const char *const *words_for(const struct object_kind *kind, const char **words)
{
	size_t count = 0;

	for (size_t by = BY_ID; by < ARRAY_SIZE(selector_words); by++)
		if (kind->ways & 1 << by)
			words[count++] = selector_words[by];
	words[count] = NULL;
	return words;
}

static bool starts_selector(const struct object_kind *kind, const char *word)
{
	const char *words[ARRAY_SIZE(selector_words)];

	return word_index(word, words_for(kind, words), SHORTENS) >= 0;
}

static void offer_pins(struct parser *parser, const struct object_kind *kind)
{
	cleanup(pins_done) struct pins pins = {};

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
	const char *words[ARRAY_SIZE(selector_words)];
	int ret = parser_choice(parser, words_for(kind, words), SHORTENS);

	if (ret < 0)
		return ret;
	*selector = (struct selector){ .by = BY_ID, .kind = kind };
	while (selector_words[selector->by] != words[ret])
		selector->by++;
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

#define DEFINE_SELECTOR(name, kind, its_syntax, its_grammar)                                   \
	static bool starts_##name(const char *word)                                            \
	{                                                                                      \
		return starts_selector(&(kind), word);                                         \
	}                                                                                      \
	static int parse_##name(struct parser *parser, const struct param *param, void *field) \
	{                                                                                      \
		return parser_selector(parser, &(kind), field);                                \
	}                                                                                      \
	const struct param_type param_##name = { .syntax = (its_syntax),                       \
						 .grammar = (its_grammar),                     \
						 .starts = starts_##name,                      \
						 .parse = parse_##name }

DEFINE_SELECTOR(prog, prog_kind, "PROG", PROG_GRAMMAR);
DEFINE_SELECTOR(map, map_kind, "MAP", MAP_GRAMMAR);
DEFINE_SELECTOR(link, link_kind, "LINK", "LINK := id N | pinned PATH");
DEFINE_SELECTOR(btf, btf_object_kind, "id N", NULL);

static bool starts_progs(const char *word)
{
	return streq(word, "all") || starts_prog(word);
}

static int parse_selection(struct parser *parser, const struct param *param, void *field)
{
	const struct object_kind *kind = param->type == &param_maps ? &map_kind : &prog_kind;
	struct selection *selection = field;

	if (!parser_take(parser, "all"))
		return parser_selector(parser, kind, vec_add(&selection->selectors));
	selection->all = true;
	return 0;
}

static void release_selection(void *field)
{
	vec_done(&((struct selection *)field)->selectors);
}

const struct param_type param_progs = {
	.syntax = "{PROG... | all}",
	.grammar = PROG_GRAMMAR,
	.starts = starts_progs,
	.parse = parse_selection,
	.release = release_selection,
};

static bool starts_maps(const char *word)
{
	return streq(word, "all") || param_map.starts(word);
}

const struct param_type param_maps = {
	.syntax = "{MAP... | all}",
	.grammar = MAP_GRAMMAR,
	.starts = starts_maps,
	.parse = parse_selection,
	.release = release_selection,
};
