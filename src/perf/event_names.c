#include "perf/event_names.h"

#include <ctype.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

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

static int parse_tracepoint(struct event *event, const char *name)
{
	static const char *const mounts[] = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };
	const char *colon = strchr(name, ':');

	for (size_t i = 0; colon && !strpbrk(name, "/.") && i < ARRAY_SIZE(mounts); i++) {
		auto_free char *id = file_line("%s/events/%.*s/%s/id", mounts[i],
					       (int)(colon - name), name, colon + 1);

		if (id && !parse_u64(id, 10, UINT64_MAX, &event->codes[0].config[0])) {
			event->codes[event->n_codes++].type = PERF_TYPE_TRACEPOINT;
			return 0;
		}
	}
	return -ENOENT;
}

/* Cuts them off NAME. They follow a colon, or the last slash of "pmu/terms/". */
static const char *take_modifiers(char *name, char *modifiers, size_t size)
{
	char *mark = strrchr(name, ':') ?: strrchr(name, '/');
	size_t length = mark ? strlen(mark + 1) : 0;

	if (!length || length >= size || strspn(mark + 1, "uk") != length)
		return "";
	memcpy(modifiers, mark + 1, length + 1);
	mark[*mark == '/'] = '\0';
	return modifiers;
}

int event_parse(struct event *event, const char *name, const struct pmus *pmus, struct error *err)
{
	auto_free char *bare = must(strdup(name));
	char letters[3];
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
	event->exclude_user = *modifiers && !strchr(modifiers, 'u');
	event->exclude_kernel = *modifiers && !strchr(modifiers, 'k');
	return ret;
}

void event_names_each(const struct pmus *pmus, event_visitor *visit, void *context)
{
	generic_events_each(visit, context);
	sysfs_events_each(pmus, visit, context);
	if (pmus->n_core)
		vendor_events_each(visit, context);
}
