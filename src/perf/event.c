#include "perf/event.h"

#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

/* The kernel rotates the groups on a PMU at each timer tick. */
#define LONGEST_WAIT_FOR_TURN (100 * MILLISECOND)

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

bool event_never_zero(const struct event *event)
{
	const struct event_code *code = &event->codes[0];

	return code->type == PERF_TYPE_HARDWARE && !event->exclude_kernel && !event->exclude_host &&
	       (code->config[0] == PERF_COUNT_HW_CPU_CYCLES ||
		code->config[0] == PERF_COUNT_HW_INSTRUCTIONS);
}

bool event_attr(const struct event *event, const struct pmus *pmus, int cpu,
		struct perf_event_attr *attr)
{
	const struct pmu *core = pmus->n_core > 1 ? pmus_core_of(pmus, cpu) : NULL;
	const struct event_code *code = event->codes;

	while (code->pmu && !cpus_contain(&code->pmu->cpus, cpu))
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
		.exclude_idle = event->exclude_idle,
		.exclude_guest = event->exclude_guest,
		.exclude_host = event->exclude_host,
		.read_format = EVENT_READ_TIMES,
	};
	/* Without an explicit PMU type, the kernel would use the big cores' PMU for every CPU. */
	if (core && !code->pmu && is_generic_hardware(code->type))
		attr->config |= (uint64_t)core->type << PERF_PMU_TYPE_SHIFT;
	else if (core && !code->pmu && code->type == PERF_TYPE_RAW)
		attr->type = core->type;
	return true;
}

static int open_as_is(struct perf_event_attr *attr, pid_t thread, int cpu, int group_fd)
{
	int fd = (int)syscall(SYS_perf_event_open, attr, thread, cpu, group_fd,
			      PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

static int event_open_for(struct perf_event_attr *attr, pid_t thread, int cpu, int group_fd)
{
	int fd = open_as_is(attr, thread, cpu, group_fd), second;

	/* Arm's PMUs took no PMU type in the config before Linux 6.6, but chose by the CPU. */
	if (fd == -ENOENT && is_generic_hardware(attr->type) &&
	    attr->config >> PERF_PMU_TYPE_SHIFT) {
		attr->config &= PERF_HW_EVENT_MASK;
		fd = open_as_is(attr, thread, cpu, group_fd);
	}
	if ((fd != -EOPNOTSUPP && fd != -EINVAL) || attr->exclude_guest || attr->exclude_host)
		return fd;
	/*
	 * Apple's PMUs, and those that a host passes through to its guests, need exclude_guest:
	 * they cannot count while a guest runs.
	 */
	attr->exclude_guest = true;
	second = open_as_is(attr, thread, cpu, group_fd);
	attr->exclude_guest = second >= 0;
	return second >= 0 ? second : fd;
}

int event_open(struct perf_event_attr *attr, int cpu, int group_fd)
{
	return event_open_for(attr, -1, cpu, group_fd);
}

int event_open_sampling(const struct event *event, struct perf_event_attr *attr, pid_t thread,
			int cpu)
{
	for (unsigned int level = MIN(event->precise, PRECISE_BEST - 1);; level--) {
		int fd;

		attr->precise_ip = level;
		fd = event_open_for(attr, thread, cpu, -1);
		if (fd >= 0 || !level || event->precise != PRECISE_BEST)
			return fd;
	}
}

struct event_reading event_read(int fd)
{
	struct event_reading reading;

	return read(fd, &reading, sizeof(reading)) == sizeof(reading) ? reading :
									(struct event_reading){};
}

bool event_gets_scheduled(int fd)
{
	uint64_t before = event_read(fd).running, deadline = now_ns() + LONGEST_WAIT_FOR_TURN;
	bool has_run;

	(void)ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	while (!(has_run = event_read(fd).running > before) && now_ns() < deadline)
		usleep(500);
	(void)ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	return has_run;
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
