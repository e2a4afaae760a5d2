/* The CPU maker's own names for its events, from libpfm4. */
#include "base/library.h"
#include "base/text.h"
#include "perf/event_names.h"

#ifdef HAVE_LIBPFM

#include <ctype.h>
#include <perfmon/pfmlib.h>

/* From <perfmon/pfmlib_perf_event.h>, which clashes with the kernel's own header. */
struct perf_encoding {
	struct perf_event_attr *attr;
	char **full_name;
	size_t size;
	int index, cpu, flags, padding;
};

static bool start(void)
{
	return library_open(HAVE_LIBPFM) && DYNAMIC(pfm_initialize)() == PFM_SUCCESS;
}

int vendor_event_parse(struct event *event, const char *name, const struct pmus *pmus)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	struct perf_encoding encoding = { .attr = &attr, .size = sizeof(encoding) };
	auto_free char *spelt = must(strdup(name));
	struct event_code *code = event->codes;

	for (char *dash = spelt; (dash = strchr(dash, '-'));)
		*dash = '_';
	if (!start() || strchr(name, ',') ||
	    DYNAMIC(pfm_get_os_event_encoding)(spelt, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT,
					       &encoding) != PFM_SUCCESS)
		return -ENOENT;
	*code = (struct event_code){ .type = attr.type,
				     .config = { attr.config, attr.config1, attr.config2 } };
	/* A code means this event only on the kind of core that it is for. */
	vec_each(pmu, pmus)
		if (pmu->type == attr.type)
			code->pmu = pmu;
	event->n_codes = 1;
	return 0;
}

/* In small letters and with a dot, as perf spells them. */
static void visit_event(int index, event_visitor *visit, void *context)
{
	pfm_event_info_t info = { .size = sizeof(info) };
	bool has_masks = false;

	if (DYNAMIC(pfm_get_event_info)(index, PFM_OS_NONE, &info) != PFM_SUCCESS)
		return;
	for (int i = 0; i <= info.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };
		bool is_mask = i < info.nattrs &&
			       DYNAMIC(pfm_get_event_attr_info)(index, i, PFM_OS_NONE, &mask) ==
				       PFM_SUCCESS &&
			       mask.type == PFM_ATTR_UMASK;
		char name[256] = "";

		has_masks |= is_mask;
		if (!is_mask && (i < info.nattrs || has_masks))
			continue;
		TEXT_APPEND(name, "%s%s%s", info.name, is_mask ? "." : "",
			    is_mask ? mask.name : "");
		for (char *at = name; *at; at++)
			*at = (char)tolower((unsigned char)*at);
		visit(context, name);
	}
}

void vendor_events_each(event_visitor *visit, void *context)
{
	if (!start())
		return;
	for (int id = 0; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (DYNAMIC(pfm_get_pmu_info)(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
		    pmu.type != PFM_PMU_TYPE_CORE)
			continue;
		for (int index = pmu.first_event; index != -1;
		     index = DYNAMIC(pfm_get_event_next)(index))
			visit_event(index, visit, context);
	}
}

#else

int vendor_event_parse(struct event *event, const char *name, const struct pmus *pmus)
{
	return -ENOENT;
}

void vendor_events_each(event_visitor *visit, void *context)
{
}

#endif
