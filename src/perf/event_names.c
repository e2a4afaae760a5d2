#include "perf/event_names.h"

#include <ctype.h>

#include "base/text.h"
#include "kernel/tracefs.h"

static int folded(char c)
{
	return c == '_' ? '-' : tolower((unsigned char)c);
}

bool event_names_equal(const char *a, const char *b)
{
	for (; *a && folded(*a) == folded(*b); a++)
		b++;
	return !*a && !*b;
}

FILE *tracepoint_open(const char *name, const char *file)
{
	int system = (int)strcspn(name, ":");
	auto_free char *path = NULL;

	if (!name[system] || strpbrk(name, "/."))
		return NULL;
	path = xasprintf("events/%.*s/%.*s/%s", system, name, (int)strcspn(name + system + 1, ":"),
			 name + system + 1, file);
	return tracefs_open(path);
}

static int parse_tracepoint(struct event *event, const char *name)
{
	auto_fclose FILE *file =
		strchr(name, ':') == strrchr(name, ':') ? tracepoint_open(name, "id") : NULL;
	char id[24];

	if (!file || !fgets(id, sizeof(id), file))
		return -ENOENT;
	event->codes[event->n_codes++] =
		(struct event_code){ .type = PERF_TYPE_TRACEPOINT,
				     .config = { strtoull(id, NULL, 10) } };
	return 0;
}

/*
 * Removes the modifiers from NAME, and returns them. They follow a colon, or the last slash of
 * "pmu/terms/".
 */
static const char *take_modifiers(char *name, char *modifiers, size_t size)
{
	char *mark = strrchr(name, ':') ?: strrchr(name, '/');
	size_t length = mark ? strlen(mark + 1) : 0;

	if (!length || length >= size || strspn(mark + 1, "ukhIGHpP") != length)
		return "";
	memcpy(modifiers, mark + 1, length + 1);
	mark[*mark == '/'] = '\0';
	return modifiers;
}

/* As in perf-list(1): naming one privilege level, or the guest or the host, excludes the others. */
static int apply_modifiers(struct event *event, const char *modifiers, struct error *err)
{
	bool levels = strpbrk(modifiers, "ukh"), sides = strpbrk(modifiers, "GH");

	event->exclude_user = levels && !strchr(modifiers, 'u');
	event->exclude_kernel = levels && !strchr(modifiers, 'k');
	event->exclude_idle = strchr(modifiers, 'I');
	event->exclude_guest = sides && !strchr(modifiers, 'G');
	event->exclude_host = sides && !strchr(modifiers, 'H');
	for (const char *at = modifiers; *at; at++)
		event->precise += *at == 'p';
	if (event->precise >= PRECISE_BEST)
		return fail_usage(err, "an event takes at most three 'p' modifiers");
	if (strchr(modifiers, 'P'))
		event->precise = PRECISE_BEST;
	return 0;
}

int event_parse(struct event *event, const char *name, const struct pmus *pmus, struct error *err)
{
	auto_free char *bare = must(strdup(name));
	char letters[12];
	const char *modifiers = take_modifiers(bare, letters, sizeof(letters));
	int ret;

	*event = (struct event){};
	ret = generic_event_parse(event, bare);
	if (ret == -ENOENT)
		ret = sysfs_event_parse(event, bare, pmus, err);
	if (ret == -ENOENT)
		ret = parse_tracepoint(event, bare);
	if (ret == -ENOENT)
		ret = vendor_event_parse(event, bare, pmus);
	return ret ?: apply_modifiers(event, modifiers, err);
}

static void consider(void *near, const char *name)
{
	near_names_consider(near, name);
}

int event_lookup(struct event *event, const char *name, const char *noun, const struct pmus *pmus,
		 struct error *err)
{
	struct near_names near = { .word = name };
	int ret = event_parse(event, name, pmus, err);

	if (ret != -ENOENT)
		return ret;
	if (strchr(name, ':') && tracefs_check(err))
		return within(err, -ENOENT, "cannot look for the tracepoint '%s'", name);
	ret = fail_usage(err, "unknown %s '%s'", noun, name);
	if (streq(noun, "metric"))
		consider(&near, "time");
	event_names_each(pmus, consider, &near);
	return hint(err, ret,
		    "%s%s%s'bpfgauge prog profile help' lists what this machine can count",
		    *near.list ? "did you mean " : "", near.list, *near.list ? "? " : "");
}

void event_names_each(const struct pmus *pmus, event_visitor *visit, void *context)
{
	generic_events_each(visit, context);
	sysfs_events_each(pmus, visit, context);
	if (pmus->n_core)
		vendor_events_each(visit, context);
}
