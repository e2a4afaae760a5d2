#include "perf/event_names.h"

#include "base/text.h"

#define CACHE(cache, op, result)                                          \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##op << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

static const struct {
	const char *name;
	uint32_t type;
	uint64_t config;
} generic[] = {
	{ "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "l1d_loads", PERF_TYPE_HW_CACHE, CACHE(L1D, READ, ACCESS) },
	{ "llc_misses", PERF_TYPE_HW_CACHE, CACHE(LL, READ, MISS) },
	{ "itlb_misses", PERF_TYPE_HW_CACHE, CACHE(ITLB, READ, MISS) },
	{ "dtlb_misses", PERF_TYPE_HW_CACHE, CACHE(DTLB, READ, MISS) },
};

int event_parse(struct event *event, const char *name, const struct pmus *pmus, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(generic); i++) {
		if (streq(name, generic[i].name)) {
			*event = (struct event){
				generic[i].name,
				{ { NULL, generic[i].type, { generic[i].config } } },
				1
			};
			return 0;
		}
	}
	return -ENOENT;
}

void event_names_each(const struct pmus *pmus, void (*visit)(void *context, const char *name),
		      void *context)
{
	for (size_t i = 0; i < ARRAY_SIZE(generic); i++)
		visit(context, generic[i].name);
}
