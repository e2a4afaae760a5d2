/* Events, on a made-up hybrid CPU: CPUs 0-3 and 6 are big cores, and 4, 5 and 8 small ones. */
#include "tests/unit/unit.h"

#include "perf/event_names.h"

#define BIG 0
#define SMALL 8

static struct perf_event_attr attr_on(int cpu, const char *name)
{
	cleanup(pmus_free) struct pmus pmus = {};
	struct perf_event_attr attr = {};
	struct event event;
	struct error err;

	pmus_read(&pmus, "tests/unit/hybrid_sysfs");
	assert_int_equal(event_parse(&event, name, &pmus, &err), 0);
	event_attr(&event, &pmus, cpu, &attr);
	return attr;
}

static void assert_event(int cpu, const char *name, uint32_t type, uint64_t config)
{
	struct perf_event_attr attr = attr_on(cpu, name);

	assert_int_not_equal(attr.size, 0);
	assert_int_equal(attr.type, type);
	assert_int_equal(attr.config, config);
}

static void cpu_lists_may_have_gaps(void **state)
{
	struct cpus cpus;

	assert_int_equal(cpus_parse("0-2,5,1030-1031", &cpus), 0);
	assert_int_equal(CPU_COUNT_S(sizeof(cpus), cpus.sets), 6);
	assert_true(cpus_hold(&cpus, 5) && cpus_hold(&cpus, 1031) && !cpus_hold(&cpus, 3));
	assert_int_equal(cpus_parse("0-99999", &cpus), -EINVAL);
	assert_int_equal(cpus_parse("3-1", &cpus), -EINVAL);
}

static void each_kind_of_core_gets_its_own_pmu(void **state)
{
	assert_event(BIG, "instructions", PERF_TYPE_HARDWARE, 0x400000001);
	assert_event(SMALL, "instructions", PERF_TYPE_HARDWARE, 0xa00000001);
	assert_event(SMALL, "llc_misses", PERF_TYPE_HW_CACHE, 0xa00010002);
}

RUN_TESTS(TEST(cpu_lists_may_have_gaps), TEST(each_kind_of_core_gets_its_own_pmu))
