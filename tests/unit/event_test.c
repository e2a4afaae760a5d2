/* Events, on a made-up hybrid CPU: CPUs 0-3 and 6 are big cores, and 4, 5 and 8 small ones. */
#include "tests/unit/unit.h"

#include <string.h>

#include "perf/event_names.h"

#define BIG 0
#define SMALL 8

static struct perf_event_attr attr_on(int cpu, const char *name)
{
	cleanup(pmus_done) struct pmus pmus = {};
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

static void perfs_modifiers_and_a_pmu_with_one_event(void **state)
{
	assert_event(BIG, "cycles:pp", PERF_TYPE_HARDWARE, 0x400000000);
	assert_event(BIG, "ibs_op//", 11, 0);
	assert_event(BIG, "ibs_op//p", 11, 0);
	assert_true(attr_on(BIG, "cycles:uppp").exclude_kernel);
	assert_true(attr_on(BIG, "cycles:H").exclude_guest &&
		    !attr_on(BIG, "cycles:H").exclude_user);
	assert_true(attr_on(BIG, "cycles:GI").exclude_host &&
		    attr_on(BIG, "cycles:GI").exclude_idle);
}

static void cpu_lists_may_have_gaps(void **state)
{
	struct cpus cpus;

	assert_int_equal(cpus_parse("0-2,5,1030-1031", &cpus), 0);
	assert_int_equal(CPU_COUNT_S(sizeof(cpus), cpus.sets), 6);
	assert_true(cpus_contain(&cpus, 5) && cpus_contain(&cpus, 1031) && !cpus_contain(&cpus, 3));
	assert_int_equal(cpus_parse("0-99999", &cpus), -EINVAL);
	assert_int_equal(cpus_parse("3-1", &cpus), -EINVAL);
}

static void each_kind_of_core_gets_its_own_pmu(void **state)
{
	assert_event(BIG, "instructions", PERF_TYPE_HARDWARE, 0x400000001);
	assert_event(SMALL, "instructions", PERF_TYPE_HARDWARE, 0xa00000001);
	assert_event(SMALL, "llc_misses", PERF_TYPE_HW_CACHE, 0xa00010002);
}

/* The codes are those of perf_event_open(2). */
static void generic_names_in_either_spelling(void **state)
{
	assert_event(BIG, "branch_misses", PERF_TYPE_HARDWARE, 0x400000005);
	assert_event(BIG, "L1-icache-load-misses", PERF_TYPE_HW_CACHE, 0x400010001);
	assert_event(BIG, "llc_store_misses", PERF_TYPE_HW_CACHE, 0x400010102);
	assert_event(BIG, "l1d-loads", PERF_TYPE_HW_CACHE, 0x400000000);
	assert_event(SMALL, "cs", PERF_TYPE_SOFTWARE, 3);
	assert_event(SMALL, "r01c2", 10, 0x1c2);
	assert_true(attr_on(BIG, "cycles:k").exclude_user &&
		    !attr_on(BIG, "cycles:k").exclude_kernel);
}

static void sysfs_events_and_terms(void **state)
{
	assert_event(SMALL, "msr/smi/", 12, 4);
	assert_event(BIG, "cpu/event=0xc0,umask=0/", 4, 0xc0);
	assert_event(SMALL, "cpu/event=0x1c0,umask=2,inv/", 10, 0x1008002c0);
	assert_event(BIG, "topdown_retiring", 4, 0x8000);
	assert_event(SMALL, "topdown_retiring", 10, 0xc2);
	assert_int_equal(attr_on(BIG, "cpu_core/mem-loads,ldlat=30/").config1, 30);
	assert_int_equal(attr_on(SMALL, "mem-loads").size, 0);
}

static void bad_terms_are_named(void **state)
{
	static const char *const cases[][2] = {
		{ "cpu/umask=0x100/", "fits the term 'umask'" },
		{ "cpu/evnt=1/", "no event or term 'evnt'" },
		{ "gpu/x/", "no PMU named 'gpu'" },
		{ "msr/smi", "closing slash" },
		{ "msr/../../x/", "no event or term" },
	};
	cleanup(pmus_done) struct pmus pmus = {};
	struct event event;
	struct error err;

	pmus_read(&pmus, "tests/unit/hybrid_sysfs");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(event_parse(&event, cases[i][0], &pmus, &err), -EINVAL);
		assert_non_null(strstr(err.message, cases[i][1]));
	}
	assert_int_equal(event_parse(&event, "rubbish", &pmus, &err), -ENOENT);
}

/* Intel's manual gives Skylake's BR_MISP_RETIRED.NEAR_CALL as event 0xc5, mask 0x02. */
static void the_cpus_own_names(void **state)
{
	assert_int_equal(attr_on(BIG, "br-misp-retired.near_call").config & 0xffff, 0x02c5);
}

static int pretend_skylake(void **state)
{
	return setenv("LIBPFM_FORCE_PMU", "skl", 1);
}

RUN_TESTS(TEST(perfs_modifiers_and_a_pmu_with_one_event),
	  cmocka_unit_test_setup(the_cpus_own_names, pretend_skylake),
	  TEST(cpu_lists_may_have_gaps), TEST(each_kind_of_core_gets_its_own_pmu),
	  TEST(generic_names_in_either_spelling), TEST(sysfs_events_and_terms),
	  TEST(bad_terms_are_named))
