#include "kernel/tracefs.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>

#include "base/alloc.h"

#define USUAL_PLACE "/sys/kernel/tracing"

struct job {
	int (*work)(void *context);
	void *context;
	int result;
};

/* If we may not mount, the work meets the same refusal and explains it. */
static void *mount_and_work(void *context)
{
	struct job *job = context;

	if (!unshare(CLONE_NEWNS) && !mount(NULL, "/sys", NULL, MS_REC | MS_PRIVATE, NULL))
		mount("tracefs", USUAL_PLACE, "tracefs", 0, NULL);
	job->result = job->work(job->context);
	return NULL;
}

int with_tracefs(int (*work)(void *context), void *context)
{
	struct job job = { work, context };
	pthread_t thread;

	if (!access(USUAL_PLACE "/events", F_OK) ||
	    pthread_create(&thread, NULL, mount_and_work, &job))
		return work(context);
	pthread_join(thread, NULL);
	return job.result;
}

struct opening {
	const char *path;
	FILE *file;
};

static int open_file(void *context)
{
	struct opening *opening = context;

	opening->file = fopen(opening->path, "re");
	return errno;
}

FILE *tracefs_open(const char *name)
{
	auto_free char *path = xasprintf(USUAL_PLACE "/%s", name);
	struct opening opening = { path };

	errno = with_tracefs(open_file, &opening);
	return opening.file;
}
