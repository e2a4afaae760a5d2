/* Events that a PMU describes in sysfs: "msr/tsc/", "cpu/event=0xc0,umask=0/", or just "tsc". */
#include <dirent.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "perf/event_names.h"

static const char *const config_words[] = { "config", "config1", "config2" };

struct listing {
	struct dirent **entries;
	int count;
};

static void listing_done(struct listing *listing)
{
	while (listing->count > 0)
		free(listing->entries[--listing->count]);
	free(listing->entries);
}

/* Names with a dot are directories, or files that give an event's unit or scale. */
static int has_no_dot(const struct dirent *entry)
{
	return !strchr(entry->d_name, '.');
}

static struct listing list(const struct pmu *pmu, const char *directory)
{
	auto_free char *path = xasprintf("%s/%s", pmu->directory, directory);
	struct listing listing = {};

	listing.count = scandir(path, &listing.entries, has_no_dot, alphasort);
	return listing;
}

static char *read_named(const struct pmu *pmu, const char *directory, const char *name)
{
	cleanup(listing_done) struct listing files = list(pmu, directory);

	for (int i = 0; i < files.count; i++)
		if (event_names_equal(files.entries[i]->d_name, name))
			return file_line("%s/%s/%s", pmu->directory, directory,
					 files.entries[i]->d_name);
	return NULL;
}

/* Stores VALUE in the bits that FORMAT lists, such as "config:0-7,32-35", lowest bit first. */
static int set_config_bits(struct event_code *code, const char *format, uint64_t value)
{
	size_t length = strcspn(format, ":");
	struct cpus bits;

	for (size_t i = 0; format[length] && i < ARRAY_SIZE(config_words); i++) {
		/* The list has the syntax of a list of CPUs. */
		if (strlen(config_words[i]) != length || !starts_with(format, config_words[i]) ||
		    cpus_parse(format + length + 1, &bits))
			continue;
		for (int bit = 0; bit < 64; bit++) {
			if (!cpus_contain(&bits, bit))
				continue;
			code->config[i] =
				(code->config[i] & ~(UINT64_C(1) << bit)) | (value & 1) << bit;
			value >>= 1;
		}
		return value ? -ERANGE : 0;
	}
	return -EINVAL;
}

static int fail_no_term(const struct pmu *pmu, const char *term, struct error *err)
{
	cleanup(listing_done) struct listing formats = list(pmu, "format"),
					     events = list(pmu, "events");
	int ret = fail_usage(err, "the PMU %s has no event or term '%s'", pmu->name, term);
	struct near_names near = { .word = term };
	char terms[512] = "";

	for (int i = 0; i < events.count; i++)
		near_names_consider(&near, events.entries[i]->d_name);
	for (int i = 0; i < formats.count; i++)
		TEXT_LIST(terms, formats.entries[i]->d_name);
	if (*near.list)
		return hint(err, ret, "did you mean %s?", near.list);
	return hint(err, ret, "its terms: %s", *terms ? terms : "config");
}

static int apply_terms(struct event_code *code, char *terms, bool may_name_event,
		       struct error *err);

/* As in "cpu_atom/r01c2/". */
static bool apply_raw(struct event_code *code, const char *term)
{
	struct event generic;

	if (!code->pmu->core || generic_event_parse(&generic, term) ||
	    generic.codes[0].type != PERF_TYPE_RAW)
		return false;
	code->config[0] = generic.codes[0].config[0];
	return true;
}

static int apply_term(struct event_code *code, char *term, bool may_name_event, struct error *err)
{
	const char *name = strsep(&term, "=");
	auto_free char *format = read_named(code->pmu, "format", name);
	auto_free char *event =
		term || !may_name_event ? NULL : read_named(code->pmu, "events", name);
	uint64_t value = 1;

	if (event)
		return apply_terms(code, event, false, err);
	if (streq(name, "period") && (!term || parse_u64(term, 0, INT64_MAX, &code->period)))
		return fail_usage(err, "the term 'period' needs a number");
	if (streq(name, "name") || streq(name, "period") || (!term && apply_raw(code, name)))
		return 0;
	for (size_t i = 0; !format && i < ARRAY_SIZE(config_words); i++)
		if (streq(name, config_words[i]))
			format = xasprintf("%s:0-63", name);
	if (!format)
		return fail_no_term(code->pmu, name, err);
	if ((term && parse_u64(term, 0, UINT64_MAX, &value)) ||
	    set_config_bits(code, format, value))
		return fail_usage(err, "'%s' is not a number that fits the term '%s' (%s)",
				  term ?: "1", name, format);
	return 0;
}

static int apply_terms(struct event_code *code, char *terms, bool may_name_event, struct error *err)
{
	int ret = 0;

	while (!ret && terms)
		ret = apply_term(code, strsep(&terms, ","), may_name_event, err);
	return ret;
}

static int add_code(struct event *event, const struct pmu *pmu, const char *terms,
		    struct error *err)
{
	auto_free char *copy = must(strdup(terms));
	struct event_code *code = &event->codes[event->n_codes];

	/* Several PMUs share an event only as the kinds of core of one CPU do. */
	if (event->n_codes == EVENT_MAX_CODES ||
	    (event->n_codes && !(pmu->core && event->codes[0].pmu->core)))
		return 0;
	event->n_codes++;
	*code = (struct event_code){ .pmu = pmu, .type = pmu->type };
	/* Some PMUs have just one event, as in "ibs_op//". */
	return *copy ? apply_terms(code, copy, true, err) : 0;
}

int sysfs_event_parse(struct event *event, const char *name, const struct pmus *pmus,
		      struct error *err)
{
	auto_free char *copy = must(strdup(name));
	char *terms = strchr(copy, '/');
	char names[512] = "";
	int ret = 0;

	if (terms) {
		*terms++ = '\0';
		if (!ends_with(terms, "/"))
			return fail_usage(err, "the event '%s' lacks its closing slash", name);
		terms[strlen(terms) - 1] = '\0';
	}
	vec_each(pmu, pmus) {
		auto_free char *known = terms ? NULL : read_named(pmu, "events", name);

		if (!ret && terms &&
		    (event_names_equal(pmu->name, copy) || (pmu->core && streq(copy, "cpu"))))
			ret = add_code(event, pmu, terms, err);
		else if (!ret && known)
			ret = add_code(event, pmu, name, err);
		TEXT_LIST(names, pmu->name);
	}
	if (ret || event->n_codes || !terms)
		return ret ?: event->n_codes ? 0 : -ENOENT;
	/* As with "cycles", the lack of a PMU is not a usage error. */
	if (streq(copy, "cpu")) {
		event->codes[event->n_codes++].type = PERF_TYPE_RAW;
		return 0;
	}
	return hint(err, fail_usage(err, "this machine has no PMU named '%s'", copy), "it has: %s",
		    names);
}

void sysfs_events_each(const struct pmus *pmus, event_visitor *visit, void *context)
{
	vec_each(pmu, pmus) {
		cleanup(listing_done) struct listing events = list(pmu, "events");

		for (int i = 0; !pmu->shared && i < events.count; i++) {
			auto_free char *name =
				xasprintf("%s/%s/", pmu->name, events.entries[i]->d_name);

			visit(context, name);
		}
	}
}
