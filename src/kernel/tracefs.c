#include "kernel/tracefs.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>

#include "base/alloc.h"
#include "kernel/container.h"

#define TRACEFS_MOUNT "/sys/kernel/tracing"

struct job {
	int (*work)(void *context);
	void *context;
	int result;
};

/* If the mount fails, the work function runs anyway, and reports its own error. */
static void *mount_and_work(void *context)
{
	struct job *job = context;

	if (!unshare(CLONE_NEWNS) && !mount(NULL, "/sys", NULL, MS_REC | MS_PRIVATE, NULL))
		mount("tracefs", TRACEFS_MOUNT, "tracefs", 0, NULL);
	job->result = job->work(job->context);
	return NULL;
}

int with_tracefs(int (*work)(void *context), void *context)
{
	struct job job = { .work = work, .context = context };
	pthread_t thread;

	if (!access(TRACEFS_MOUNT "/events", F_OK) ||
	    pthread_create(&thread, NULL, mount_and_work, &job))
		return work(context);
	pthread_join(thread, NULL);
	return job.result;
}

static int find_events(void *unused)
{
	return access(TRACEFS_MOUNT "/events", F_OK) ? -errno : 0;
}

int tracefs_check(struct error *err)
{
	int ret = with_tracefs(find_events, NULL);

	if (ret == -EACCES)
		return hint(err, fail(err, ret, "tracefs can only be read by root"),
			    "run it with sudo");
	if (ret)
		return hint(err, fail(err, ret, "tracefs is not mounted, and we may not mount it"),
			    "run it as root; in a container, " PASS_IN(TRACEFS_MOUNT));
	return 0;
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
	auto_free char *path = xasprintf(TRACEFS_MOUNT "/%s", name);
	struct opening opening = { .path = path };

	errno = with_tracefs(open_file, &opening);
	return opening.file;
}
