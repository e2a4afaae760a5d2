/* The probes on the kernel's map functions, for one window. */
#pragma once

#include "kernel/object.h"
#include "skeleton/map_errors.h"

/* Sets of map types have a bit for each. */
#define MAP_TYPE_BIT(type) ((type) < 64 ? UINT64_C(1) << (type) : 0)
#define ALL_MAP_TYPES UINT64_MAX

/* What to probe, and what the kernel has allowed so far. */
struct probe_plan {
	uint64_t wanted;	/* map types */
	const struct ids *maps; /* NULL for all */
	uint32_t refused;	/* a bit for each function that cannot be probed */
};

/* Tries each function. Fails with -EOPNOTSUPP, and the reason, if this kernel allows no probes. */
int probe_plan_check(struct probe_plan *plan, struct error *err);

/* The map types of which the probes see every failure, and those of which they see any. */
uint64_t probe_plan_sees_all(const struct probe_plan *plan);
uint64_t probe_plan_sees_some(const struct probe_plan *plan);

struct failure_probes {
	struct map_errors_bpf *skeleton;
};

/* Loads new probes, and only then attaches them. Those that cannot attach are added to PLAN. */
int failure_probes_open(struct failure_probes *probes, struct probe_plan *plan, struct error *err);

/* Detaches them. They can still be read, but never attached again (CVE-2024-26591). */
void failure_probes_stop(struct failure_probes *probes);

/* A new descriptor of the table whose keys are struct failure_site, and whose values are counts. */
int failure_probes_sites(const struct failure_probes *probes, struct error *err);

/* Adds up the CPUs. *SKIPPED gets the calls that the kernel did not run a probe for. */
int failure_probes_totals(const struct failure_probes *probes, struct failure_totals *totals,
			  uint64_t *skipped, struct error *err);

void failure_probes_close(struct failure_probes *probes);
