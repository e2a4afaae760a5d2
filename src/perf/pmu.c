#include "perf/pmu.h"

#include <dirent.h>
#include <linux/perf_event.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

static void add_pmu(struct pmus *pmus, const char *directory, const char *name)
{
	auto_free char *type = file_line("%s/%s/type", directory, name);
	auto_free char *cpus = file_line("%s/%s/cpus", directory, name);
	auto_free char *cpumask = file_line("%s/%s/cpumask", directory, name);
	struct pmu *pmu;
	uint64_t number;

	if (!type || parse_u64(type, 10, UINT32_MAX, &number))
		return;
	pmu = vec_add(pmus);
	pmu->name = must(strdup(name));
	pmu->directory = xasprintf("%s/%s", directory, name);
	pmu->type = (uint32_t)number;
	/* A core PMU lists its CPUs, unless it is the only one and takes the raw type. */
	pmu->core = cpus || pmu->type == PERF_TYPE_RAW;
	pmu->shared = cpumask && !pmu->core;
	pmus->n_core += pmu->core;
	if (!cpus || cpus_parse(cpus, &pmu->cpus))
		memset(&pmu->cpus, 0xff, sizeof(pmu->cpus));
}

void pmus_read(struct pmus *pmus, const char *directory)
{
	auto_free struct dirent **entries = NULL;
	int count = scandir(directory, &entries, NULL, alphasort);

	for (int i = 0; i < count; i++) {
		add_pmu(pmus, directory, entries[i]->d_name);
		free(entries[i]);
	}
}

void pmus_done(struct pmus *pmus)
{
	vec_each(pmu, pmus) {
		free(pmu->name);
		free(pmu->directory);
	}
	vec_done(pmus);
}

const struct pmu *pmus_core_of(const struct pmus *pmus, int cpu)
{
	vec_each(pmu, pmus)
		if (pmu->core && cpus_contain(&pmu->cpus, cpu))
			return pmu;
	return NULL;
}
