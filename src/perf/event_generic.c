/* The events that the kernel names the same on every machine, and raw codes. */
#include "base/number.h"
#include "base/text.h"
#include "perf/event_names.h"

#define HARDWARE(name) .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_##name
#define SOFTWARE(name) .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##name

static const struct {
	const char *name;
	uint32_t type;
	uint64_t config;
} named[] = {
	{ .name = "cycles", HARDWARE(CPU_CYCLES) },
	{ .name = "instructions", HARDWARE(INSTRUCTIONS) },
	{ .name = "cache-references", HARDWARE(CACHE_REFERENCES) },
	{ .name = "cache-misses", HARDWARE(CACHE_MISSES) },
	{ .name = "branches", HARDWARE(BRANCH_INSTRUCTIONS) },
	{ .name = "branch-misses", HARDWARE(BRANCH_MISSES) },
	{ .name = "bus-cycles", HARDWARE(BUS_CYCLES) },
	{ .name = "stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND) },
	{ .name = "stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND) },
	{ .name = "ref-cycles", HARDWARE(REF_CPU_CYCLES) },
	{ .name = "cpu-clock", SOFTWARE(CPU_CLOCK) },
	{ .name = "task-clock", SOFTWARE(TASK_CLOCK) },
	{ .name = "page-faults", SOFTWARE(PAGE_FAULTS) },
	{ .name = "minor-faults", SOFTWARE(PAGE_FAULTS_MIN) },
	{ .name = "major-faults", SOFTWARE(PAGE_FAULTS_MAJ) },
	{ .name = "context-switches", SOFTWARE(CONTEXT_SWITCHES) },
	{ .name = "cpu-migrations", SOFTWARE(CPU_MIGRATIONS) },
	{ .name = "alignment-faults", SOFTWARE(ALIGNMENT_FAULTS) },
	{ .name = "emulation-faults", SOFTWARE(EMULATION_FAULTS) },
	{ .name = "cgroup-switches", SOFTWARE(CGROUP_SWITCHES) },
};

static const struct {
	const char *alias, *name;
} aliases[] = {
	{ "l1d_loads", "L1-dcache-loads" },
	{ "llc_misses", "LLC-load-misses" },
	{ "itlb_misses", "iTLB-load-misses" },
	{ "dtlb_misses", "dTLB-load-misses" },
	{ "cpu-cycles", "cycles" },
	{ "branch-instructions", "branches" },
	{ "idle-cycles-frontend", "stalled-cycles-frontend" },
	{ "idle-cycles-backend", "stalled-cycles-backend" },
	{ "faults", "page-faults" },
	{ "cs", "context-switches" },
	{ "migrations", "cpu-migrations" },
};

/*
 * A cache event's config is cache | operation << 8 | missed << 16, from the indexes in these
 * arrays.
 */
static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
				      "iTLB",	   "branch",	"node" };
static const char *const accesses[] = { "loads",	"load-misses", "stores",
					"store-misses", "prefetches",  "prefetch-misses" };

/* Makes the generic event at INDEX. Returns false past the last. */
static bool generic_at(size_t index, struct event *event)
{
	size_t cache = (index - ARRAY_SIZE(named)) / ARRAY_SIZE(accesses);
	size_t access = (index - ARRAY_SIZE(named)) % ARRAY_SIZE(accesses);

	*event = (struct event){};
	if (index < ARRAY_SIZE(named)) {
		TEXT_APPEND(event->generic, "%s", named[index].name);
		event->codes[0] = (struct event_code){ .type = named[index].type,
						       .config = { named[index].config } };
	} else if (cache < ARRAY_SIZE(caches)) {
		TEXT_APPEND(event->generic, "%s-%s", caches[cache], accesses[access]);
		event->codes[0] = (struct event_code){ .type = PERF_TYPE_HW_CACHE,
						       .config = { cache | access / 2 << 8 |
								   access % 2 << 16 } };
	}
	event->n_codes = *event->generic != '\0';
	return event->n_codes;
}

int generic_event_parse(struct event *event, const char *name)
{
	uint64_t raw;

	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		if (event_names_equal(name, aliases[i].alias))
			name = aliases[i].name;
	for (size_t i = 0; generic_at(i, event); i++)
		if (event_names_equal(name, event->generic))
			return 0;
	if (*name != 'r' || parse_u64(name + 1, 16, UINT64_MAX, &raw))
		return -ENOENT;
	event->codes[event->n_codes++] =
		(struct event_code){ .type = PERF_TYPE_RAW, .config = { raw } };
	return 0;
}

bool generic_event_find(struct event *event, uint32_t type, uint64_t config)
{
	for (size_t i = 0; generic_at(i, event); i++)
		if (event->codes[0].type == type && event->codes[0].config[0] == config)
			return true;
	return false;
}

void generic_events_each(event_visitor *visit, void *context)
{
	struct event event;

	for (size_t i = 0; generic_at(i, &event); i++)
		visit(context, event.generic);
	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		visit(context, aliases[i].alias);
}
