#include "perf/event.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_generic_hardware(uint32_t type)
{
	return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
}

bool event_needs_counter(const struct event *event)
{
	const struct event_code *code = &event->codes[0];

	return code->pmu ? code->pmu->core :
			   is_generic_hardware(code->type) || code->type == PERF_TYPE_RAW;
}

bool event_attr(const struct event *event, const struct pmus *pmus, int cpu,
		struct perf_event_attr *attr)
{
	const struct pmu *core = pmus->n_core > 1 ? pmus_core_of(pmus, cpu) : NULL;
	const struct event_code *code = event->codes;

	while (code->pmu && !cpus_hold(&code->pmu->cpus, cpu))
		if (++code == event->codes + event->n_codes)
			return false;
	*attr = (struct perf_event_attr){
		.size = sizeof(*attr),
		.type = code->type,
		.config = code->config[0],
		.config1 = code->config[1],
		.config2 = code->config[2],
		.exclude_user = event->exclude_user,
		.exclude_kernel = event->exclude_kernel,
	};
	/* Left to itself, the kernel would take the big cores' PMU for every CPU. */
	if (core && !code->pmu && is_generic_hardware(code->type))
		attr->config |= (uint64_t)core->type << PERF_PMU_TYPE_SHIFT;
	else if (core && !code->pmu && code->type == PERF_TYPE_RAW)
		attr->type = core->type;
	return true;
}

int event_open(struct perf_event_attr *attr, int cpu, int group_fd)
{
	return event_open_for(attr, -1, cpu, group_fd);
}

int event_open_for(struct perf_event_attr *attr, pid_t thread, int cpu, int group_fd)
{
	int fd = (int)syscall(SYS_perf_event_open, attr, thread, cpu, group_fd,
			      PERF_FLAG_FD_CLOEXEC);

	/* Arm's PMUs took no PMU type in the config before Linux 6.6, but chose by the CPU. */
	if (fd < 0 && errno == ENOENT && is_generic_hardware(attr->type) &&
	    attr->config >> PERF_PMU_TYPE_SHIFT) {
		attr->config &= PERF_HW_EVENT_MASK;
		fd = (int)syscall(SYS_perf_event_open, attr, thread, cpu, group_fd,
				  PERF_FLAG_FD_CLOEXEC);
	}
	return fd < 0 ? -errno : fd;
}

char *event_refusal(const struct event *event, const struct pmus *pmus, int code)
{
	const struct pmu *pmu = event->codes[0].pmu;

	if (event_needs_counter(event) && !pmus->n_core)
		return xasprintf(
			"this machine has no PMU (hardware counters); a VM has one only if its host passes it through");
	if (code == -EACCES || code == -EPERM)
		return xasprintf(
			"the kernel refuses perf events on whole CPUs; that takes CAP_PERFMON, and no seccomp filter against it");
	if (pmu && pmu->shared)
		return xasprintf("%s counts for a whole package or device, not for one program",
				 pmu->name);
	if (code == -ENOENT || code == -EINVAL || code == -EOPNOTSUPP || code == -ENODEV)
		return xasprintf("this machine's PMU has no such event");
	return xasprintf("the kernel refuses the event: %s", strerror(-code));
}
