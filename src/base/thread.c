#include "base/thread.h"

#include <sched.h>

/*
 * The scheduler tends to start a thread on its parent's CPU, and to move it milliseconds later. So
 * it starts on another, and may then come back, in case that one is busy.
 */
bool thread_start_aside(pthread_t *thread, void *(*job)(void *context), void *context)
{
	pthread_attr_t attributes;
	cpu_set_t all, others;
	bool started;

	if (sched_getaffinity(0, sizeof(all), &all))
		return !pthread_create(thread, NULL, job, context);
	others = all;
	CPU_CLR(sched_getcpu(), &others);
	if (!CPU_COUNT(&others))
		return false;
	pthread_attr_init(&attributes);
	pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);
	started = !pthread_create(thread, &attributes, job, context);
	pthread_attr_destroy(&attributes);
	if (started)
		pthread_setaffinity_np(*thread, sizeof(all), &all);
	return started;
}
