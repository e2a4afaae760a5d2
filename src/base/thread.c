#include "base/thread.h"

#include "base/cpu_set.h"

/*
 * The scheduler tends to start a thread on its parent's CPU, and to move it only milliseconds
 * later. So the thread starts with an affinity that excludes this CPU. The full affinity is then
 * restored, in case the other CPUs are busy.
 */
bool thread_start_on_other_cpu(pthread_t *thread, void *(*job)(void *context), void *context)
{
	pthread_attr_t attributes;
	struct cpus all, others;
	bool started;

	if (sched_getaffinity(0, sizeof(all.sets), all.sets))
		return false;
	others = all;
	CPU_CLR_S(sched_getcpu(), sizeof(others.sets), others.sets);
	if (!cpus_count(&others))
		return false;
	pthread_attr_init(&attributes);
	pthread_attr_setaffinity_np(&attributes, sizeof(others.sets), others.sets);
	started = !pthread_create(thread, &attributes, job, context);
	pthread_attr_destroy(&attributes);
	if (started)
		pthread_setaffinity_np(*thread, sizeof(all.sets), all.sets);
	return started;
}
