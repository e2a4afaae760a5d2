#include "attach/namespaces.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/keyset.h"
#include "kernel/mounts.h"
#include "kernel/processes.h"

struct walk {
	int (*work)(void *context, const char *label, struct error *err);
	void *context;
	struct error *err;
	struct keyset seen; /* inode numbers */
	int result;
};

static bool is_new(struct walk *walk, const char *path)
{
	size_t before = walk->seen.count;
	struct stat status;

	return !stat(path, &status) && keyset_add(&walk->seen, &status.st_ino) == before;
}

/* The namespace may have gone since it was listed. */
static void visit(struct walk *walk, const char *path, const char *label)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd >= 0 && !setns(fd, CLONE_NEWNET))
		walk->result = walk->work(walk->context, label, walk->err) ?: walk->result;
	else if (errno != ENOENT && errno != ESRCH)
		walk->result = fail_sys(walk->err, -errno, "cannot enter %s", label);
}

static void *visit_others(void *context)
{
	cleanup(endmntentp) FILE *mounts = mounts_open();
	auto_vec struct numbers pids = {};
	struct walk *walk = context;
	struct mntent *mount;

	while (mounts && (mount = getmntent(mounts))) {
		auto_free char *label = xasprintf("netns %s", basename(mount->mnt_dir));

		if (streq(mount->mnt_type, "nsfs") && strstr(mount->mnt_dir, "/netns/") &&
		    is_new(walk, mount->mnt_dir))
			visit(walk, mount->mnt_dir, label);
	}
	processes_list(&pids);
	vec_each(pid, &pids) {
		auto_free char *path = xasprintf("/proc/%d/ns/net", *pid), *name = NULL,
			       *label = NULL;

		if (!is_new(walk, path))
			continue;
		name = file_line("/proc/%d/comm", *pid);
		label = xasprintf("the netns of %s(%d)", name ?: "", *pid);
		visit(walk, path, label);
	}
	return NULL;
}

/* A thread of its own enters the other namespaces, so there is no need to find the way back. */
int net_namespaces_each(int (*work)(void *context, const char *label, struct error *err),
			void *context, struct error *err)
{
	struct walk walk = {
		.work = work, .context = context, .err = err, .seen.key_size = sizeof(ino_t)
	};
	pthread_t thread;
	int ret;

	(void)is_new(&walk, "/proc/self/ns/net");
	walk.result = work(context, NULL, err);
	ret = pthread_create(&thread, NULL, visit_others, &walk);
	if (!ret)
		pthread_join(thread, NULL);
	keyset_done(&walk.seen);
	return ret ? fail_sys(err, -ret, "cannot start a thread") : walk.result;
}
