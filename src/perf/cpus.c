#include "perf/cpus.h"

#include <bpf/libbpf.h>
#include <ctype.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"

#define ONLINE "/sys/devices/system/cpu/online"

int cpus_parse(const char *list, struct cpus *cpus)
{
	*cpus = (struct cpus){};
	while (isdigit((unsigned char)*list)) {
		char *end;
		unsigned long first = strtoul(list, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

		if (first > last || last >= MAX_CPUS)
			return -EINVAL;
		for (unsigned long cpu = first; cpu <= last; cpu++)
			cpus_add(cpus, (int)cpu);
		list = end + (*end == ',');
	}
	return *list ? -EINVAL : 0;
}

int cpus_online(struct cpus *online, struct error *err)
{
	auto_free char *list = file_line(ONLINE);
	int possible = libbpf_num_possible_cpus();

	if (!list && errno == EMFILE)
		return fail_sys(err, -EMFILE, "cannot read " ONLINE);
	if (!list || cpus_parse(list, online) || possible <= 0)
		return hint(err, fail(err, -ENOENT, "cannot read the list of CPUs from " ONLINE),
			    "mount sysfs on /sys");
	while (possible > 1 && !cpus_contain(online, possible - 1))
		possible--;
	return possible;
}

bool cpus_watch_check(struct cpus_watch *watch)
{
	auto_free char *now = file_line(ONLINE);

	watch->changed |= now && watch->online && !streq(now, watch->online);
	watch->online = watch->online ?: take_ptr(now);
	return watch->changed;
}

void cpus_watch_done(struct cpus_watch *watch)
{
	free(take_ptr(watch->online));
}
