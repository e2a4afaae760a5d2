#include "perf/counters.h"

#include <string.h>
#include <sys/ioctl.h>

#include "base/cleanup.h"

struct fds {
	int *at;
	size_t len, cap;
};

/* Members are closed before their leader, or they would continue as groups of their own. */
static void close_all(void *vec)
{
	struct fds fds;

	memcpy(&fds, vec, sizeof(fds));
	while (fds.len)
		closep(&fds.at[--fds.len]);
	vec_done(vec);
}

static unsigned char *roles_on(const struct counters *counters, int cpu)
{
	return counters->roles + cpu * counters->list.len;
}

static int open_counter(const struct counters *counters, size_t index, int cpu, int leader)
{
	const struct event *event = counters->list.at[index].event;
	const struct pmu *pmu = event->codes[0].pmu;
	struct perf_event_attr attr;

	if ((pmu && pmu->shared) || !event_attr(event, counters->pmus, cpu, &attr))
		return -ENOENT;
	attr.disabled = leader < 0;
	return event_open(&attr, cpu, leader);
}

/*
 * Adds a counter to a trial GROUP. The kernel checks a group only against an empty PMU, so this
 * also waits to see it run. Returns -EBUSY if it does not.
 */
static int try_adding(const struct counters *counters, size_t index, int cpu, struct fds *group)
{
	int fd = open_counter(counters, index, cpu, group->len ? group->at[0] : -1);

	if (fd < 0)
		return fd;
	*vec_add(group) = fd;
	return !event_needs_counter(counters->list.at[index].event) ||
			       event_gets_scheduled(group->at[0]) ?
		       0 :
		       -EBUSY;
}

static int try_alone(const struct counters *counters, size_t index, int cpu)
{
	cleanup(close_all) struct fds group = {};

	return try_adding(counters, index, cpu, &group);
}

static bool takes_counter(const struct counters *counters, size_t index, int cpu)
{
	return roles_on(counters, cpu)[index] &&
	       event_needs_counter(counters->list.at[index].event);
}

/*
 * Merges CPU's counters into groups. On entry, each one that can count there leads its own group.
 */
static void pack_groups(struct counters *counters, int cpu)
{
	cleanup(close_all) struct fds group = {};
	unsigned char *roles = roles_on(counters, cpu);

	for (size_t i = 0; i < counters->list.len; i++) {
		if (!takes_counter(counters, i, cpu))
			continue;
		if (!try_adding(counters, i, cpu, &group)) {
			roles[i] = group.len > 1 ? ROLE_JOINS : ROLE_LEADS;
			continue;
		}
		close_all(&group);
		if (i && counters->list.at[i].follows && roles[i - 1] == ROLE_JOINS)
			roles[--i] = ROLE_LEADS;
		try_adding(counters, i, cpu, &group);
	}
}

/* The first online CPU of the same kind. Trials run only there, so more CPUs cost no more time. */
static int first_cpu_of_kind(const struct counters *counters, int cpu)
{
	int first = 0;

	while (!cpus_contain(&counters->online, first) || !counters_alike(counters, first, cpu))
		first++;
	return first;
}

bool counters_first_of_kind(const struct counters *counters, int cpu)
{
	return cpus_contain(&counters->online, cpu) && first_cpu_of_kind(counters, cpu) == cpu;
}

static int plan_counter(struct counters *counters, size_t index, struct error *err)
{
	struct counter *counter = &counters->list.at[index];
	bool somewhere = false;
	int cause = 0;

	for (int cpu = 0; cpu < counters->n_cpus; cpu++) {
		int ret;

		if (!counters_first_of_kind(counters, cpu))
			continue;
		ret = try_alone(counters, index, cpu);
		if (ret == -EMFILE || ret == -ENFILE || ret == -ENOMEM)
			return fail_sys(err, ret, "cannot open a perf event");
		roles_on(counters, cpu)[index] = ret ? ROLE_ABSENT : ROLE_LEADS;
		somewhere |= !ret;
		cause = cause == -EBUSY ? cause : ret;
	}
	if (somewhere)
		return 0;
	counter->crowded_out = cause == -EBUSY;
	counter->refusal = counter->crowded_out ?
				   xasprintf(PMU_IS_FULL) :
				   event_refusal(counter->event, counters->pmus, cause);
	return 0;
}

int counters_plan(struct counters *counters, struct error *err)
{
	counters->n_cpus = cpus_online(&counters->online, err);
	if (counters->n_cpus < 0)
		return counters->n_cpus;
	counters->roles = xcalloc(counters->n_cpus, counters->list.len);
	for (size_t i = 0; i < counters->list.len; i++) {
		int ret = plan_counter(counters, i, err);

		if (ret)
			return ret;
	}
	for (int cpu = 0; cpu < counters->n_cpus; cpu++) {
		if (counters_first_of_kind(counters, cpu))
			pack_groups(counters, cpu);
		else if (cpus_contain(&counters->online, cpu))
			memcpy(roles_on(counters, cpu),
			       roles_on(counters, first_cpu_of_kind(counters, cpu)),
			       counters->list.len);
	}
	return 0;
}

static int open_on_cpu(struct counters *counters, int cpu, bool witnessed)
{
	const unsigned char *roles = roles_on(counters, cpu);
	size_t count = counters->list.len;
	int *fds = vec_add_many(&counters->fds, 2 * count);
	int hardware_leader = -1;

	memset(fds, -1, 2 * count * sizeof(*fds));
	for (size_t i = 0; i < count; i++) {
		struct perf_event_attr clock = { .type = PERF_TYPE_SOFTWARE,
						 .size = sizeof(clock),
						 .config = PERF_COUNT_SW_CPU_CLOCK };
		int leader = roles[i] == ROLE_JOINS ? hardware_leader : -1;
		int *event = &fds[2 * i], *witness = event + 1;

		if (roles[i] == ROLE_ABSENT)
			continue;
		*event = open_counter(counters, i, cpu, leader);
		if (*event < 0)
			return *event;
		leader = leader < 0 ? *event : leader;
		if (takes_counter(counters, i, cpu))
			hardware_leader = leader;
		if (witnessed && (*witness = event_open(&clock, cpu, leader)) < 0)
			return *witness;
	}
	for (size_t i = 0; i < count; i++)
		if (roles[i] == ROLE_LEADS && ioctl(fds[2 * i], PERF_EVENT_IOC_ENABLE, 0))
			return -errno;
	return 0;
}

int counters_open(struct counters *counters, bool witnessed, struct error *err)
{
	close_all(&counters->fds);
	for (int cpu = 0; cpu < counters->n_cpus; cpu++) {
		int ret = open_on_cpu(counters, cpu, witnessed);

		/* ENODEV is a CPU that has just gone offline. */
		if (ret && ret != -ENODEV)
			return fail_sys(err, ret, "cannot open a perf event on CPU %d", cpu);
	}
	return 0;
}

int counters_fd(const struct counters *counters, int cpu, size_t counter, bool witness)
{
	return counters->fds.at[2 * (cpu * counters->list.len + counter) + witness];
}

bool counters_alike(const struct counters *counters, int cpu, int other)
{
	return pmus_core_of(counters->pmus, cpu) == pmus_core_of(counters->pmus, other);
}

void counters_done(struct counters *counters)
{
	close_all(&counters->fds);
	vec_each(counter, &counters->list)
		free(counter->refusal);
	vec_done(&counters->list);
	free(take_ptr(counters->roles));
}
