#include "base/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/param.h>
#include <sys/sysinfo.h>

#include "base/cleanup.h"
#include "base/text.h"

#define CGROUPS "/sys/fs/cgroup"

/* The two versions of cgroups have different names for the same figures. */
struct controller {
	const char *line_start; /* of its line in /proc/self/cgroup, after the first colon */
	const char *root, *limits[2], *usage, *cache[2];
};

static const struct controller controllers[] = {
	{ .line_start = "::",
	  .root = CGROUPS,
	  .limits = { "memory.max", "memory.high" },
	  .usage = "memory.current",
	  .cache = { "inactive_file ", "active_file " } },
	{ .line_start = ":memory:",
	  .root = CGROUPS "/memory",
	  .limits = { "memory.limit_in_bytes", "memory.limit_in_bytes" },
	  .usage = "memory.usage_in_bytes",
	  .cache = { "total_inactive_file ", "total_active_file " } },
};

/* The number after LABEL at the start of a line, or OTHERWISE if there is none. */
static uint64_t read_number(const char *directory, const char *name, const char *label,
			    uint64_t otherwise)
{
	auto_fclose FILE *file = NULL;
	char line[PATH_MAX + NAME_MAX];

	snprintf(line, sizeof(line), "%s/%s", directory, name);
	file = fopen(line, "re");
	while (file && fgets(line, sizeof(line), file)) {
		char *start = line + strlen(label), *end = start;
		uint64_t number = starts_with(line, label) ? strtoull(start, &end, 10) : 0;

		if (end != start)
			return number;
	}
	return otherwise;
}

/*
 * Returns the bytes left under a cgroup's limit. The page cache counts as available, because the
 * kernel can reclaim it.
 */
static uint64_t available_in_cgroup(const struct controller *controller, const char *cgroup)
{
	uint64_t limit = UINT64_MAX, usage = read_number(cgroup, controller->usage, "", 0);

	for (size_t i = 0; i < 2; i++) {
		uint64_t this_limit = read_number(cgroup, controller->limits[i], "", UINT64_MAX);
		uint64_t cache = read_number(cgroup, "memory.stat", controller->cache[i], 0);

		limit = MIN(limit, this_limit);
		usage -= MIN(usage, cache);
	}
	return limit - MIN(limit, usage);
}

static uint64_t available_in_ancestors(const struct controller *controller, const char *path)
{
	uint64_t least = UINT64_MAX;
	char cgroup[PATH_MAX];

	snprintf(cgroup, sizeof(cgroup), "%s%.*s", controller->root, (int)strcspn(path, "\n"),
		 path);
	while (starts_with(cgroup, controller->root)) {
		uint64_t room = available_in_cgroup(controller, cgroup);

		least = MIN(least, room);
		*strrchr(cgroup, '/') = '\0';
	}
	return least;
}

static uint64_t available_in_cgroups(void)
{
	auto_fclose FILE *file = fopen("/proc/self/cgroup", "re");
	uint64_t least = UINT64_MAX;
	char line[PATH_MAX];

	while (file && fgets(line, sizeof(line), file)) {
		const char *rest = line + strcspn(line, ":");

		for (size_t i = 0; i < 2; i++) {
			const char *start = controllers[i].line_start;
			uint64_t room = starts_with(rest, start) ?
						available_in_ancestors(&controllers[i],
								       rest + strlen(start)) :
						UINT64_MAX;

			least = MIN(least, room);
		}
	}
	return least;
}

/* Without /proc, only the memory that is entirely free is known. */
static uint64_t available_on_machine(void)
{
	struct sysinfo machine = {};

	sysinfo(&machine);
	return read_number("/proc", "meminfo",
			   "MemAvailable:", (uint64_t)machine.freeram * machine.mem_unit >> 10)
	       << 10;
}

int memory_check(uint64_t bytes, const char *what, struct error *err)
{
	uint64_t machine, cgroup;

	if (bytes < MEMORY_WORTH_CHECKING)
		return 0;
	machine = available_on_machine();
	cgroup = available_in_cgroups();
	if (bytes <= MIN(machine, cgroup) / 2)
		return 0;
	return hint(err,
		    fail(err, -ENOMEM,
			 "%s would take %" PRIu64
			 " MB of memory, which is more than half of the %" PRIu64 " MB %s",
			 what, bytes >> 20, MIN(machine, cgroup) >> 20,
			 cgroup < machine ? "left under this cgroup's limit" : "available"),
		    "ask for less at once, or %s",
		    cgroup < machine ? "raise the limit" : "free some memory");
}
