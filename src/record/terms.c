#include "record/terms.h"

#include "base/number.h"
#include "base/text.h"

#define GRAMMAR \
	"a term is map:NAME.value[INDICES]=WORD, map:NAME.event[INDICES]=EVENT or var:NAME=WORD"

static bool starts_term(const char *text)
{
	return starts_with(text, "map:") || starts_with(text, "maps:") || starts_with(text, "var:");
}

size_t file_spec_path_length(const char *text)
{
	size_t before_other_terms = 0;

	if (starts_with(text, "/dev/stdin"))
		return strlen("/dev/stdin");
	if (starts_with(text, "/dev/fd/"))
		return strlen("/dev/fd/") + strspn(text + strlen("/dev/fd/"), "0123456789");
	for (const char *dot = text; (dot = strchr(dot, '.')); dot++) {
		if (dot[1] != 'c' && dot[1] != 'o')
			continue;
		if (!dot[2] || (dot[2] == '/' && starts_term(dot + 3)))
			return dot + 2 - text;
		if (dot[2] == '/')
			before_other_terms = dot + 2 - text;
	}
	return before_other_terms;
}

static int parse_index(char *text, uint32_t *index, struct error *err)
{
	uint64_t number;
	char *end = text + strlen(text);

	while (end > text && end[-1] == ' ')
		*--end = '\0';
	text += strspn(text, " ");
	if (parse_u64(text, starts_with(text, "0x") ? 16 : 10, UINT32_MAX, &number))
		return hint(err, fail_usage(err, "'%s' is not a valid index", text),
			    "write [all], or numbers and ranges such as [0,3...5]");
	*index = (uint32_t)number;
	return 0;
}

static int parse_slots(struct term *term, char *list, struct error *err)
{
	char *first;

	if (streq(list, "all"))
		return 0;
	while ((first = strsep(&list, ","))) {
		struct slot_range *range = vec_add(&term->slots);
		char *dots = strstr(first, "...");
		int ret;

		if (dots)
			*dots = '\0';
		ret = parse_index(first, &range->first, err);
		ret = ret ?: parse_index(dots ? dots + 3 : first, &range->last, err);
		if (ret)
			return ret;
		if (range->last < range->first)
			return fail_usage(err, "the range %u...%u runs backwards", range->first,
					  range->last);
	}
	return 0;
}

/* NAME holds "map.value[0,3...5]" so far. */
static int parse_map_part(struct term *term, struct error *err)
{
	char *list = strchr(term->name, '[');

	if (list && !ends_with(list, "]"))
		return fail_usage(err, "the indices lack their ]");
	if (list) {
		list[strlen(list) - 1] = '\0';
		*list++ = '\0';
	}
	if (!ends_with(term->name, ".value") && !ends_with(term->name, ".event"))
		return hint(err, fail_usage(err, "a map has the settings .value and .event"),
			    GRAMMAR);
	term->kind = ends_with(term->name, ".value") ? TERM_MAP_VALUE : TERM_MAP_EVENT;
	*strrchr(term->name, '.') = '\0';
	return list ? parse_slots(term, list, err) : 0;
}

static int parse_term(struct term *term, struct error *err)
{
	const char *name, *equals = strchr(term->text, '=');

	if (!starts_term(term->text))
		return hint(err, fail_usage(err, "unknown term"), GRAMMAR);
	if (!equals || !equals[1])
		return hint(err, fail_usage(err, "the term gives no value"), GRAMMAR);
	name = strchr(term->text, ':') + 1;
	term->name = must(strndup(name, equals - name));
	term->word = must(strdup(equals + 1));
	term->kind = TERM_VARIABLE;
	return starts_with(term->text, "var:") ? 0 : parse_map_part(term, err);
}

int file_spec_parse(struct file_spec *spec, const char *text, struct error *err)
{
	size_t length = file_spec_path_length(text);
	const char *end = text + strlen(text) - 1;

	spec->path = must(strndup(text, length));
	text += length;
	if (!*text || streq(text, "//"))
		return 0;
	if (*end != '/' || end == text)
		return hint(
			err,
			fail_usage(err, "the terms after %s lack their closing slash", spec->path),
			"write -e 'FILE/TERM,TERM/'");
	while (text++ < end) {
		struct term *term = vec_add(&spec->terms);
		const char *stop = text;
		int ret;

		while (stop < end && !(*stop == ',' && starts_term(stop + 1)))
			stop++;
		term->text = must(strndup(text, stop - text));
		ret = parse_term(term, err);
		if (ret)
			return within(err, ret, "'%s'", term->text);
		text = stop;
	}
	return 0;
}

void file_spec_done(struct file_spec *spec)
{
	vec_each(term, &spec->terms) {
		free(term->text);
		free(term->name);
		free(term->word);
		vec_done(&term->slots);
	}
	vec_done(&spec->terms);
	free(take_ptr(spec->path));
}
