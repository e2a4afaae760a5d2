#include "attach/private_cgroup.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "attach/cgroup.h"
#include "base/clock.h"
#include "base/log.h"
#include "kernel/mounts.h"

#define REMOVAL_TIME (5 * SECOND)
#define RETRY_MICROSECONDS 10000

static int move_process(const char *cgroup, const char *pid)
{
	auto_free char *path = xasprintf("%s/cgroup.procs", cgroup);
	auto_close int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd < 0 || write(fd, pid, strlen(pid)) < 0 ? -errno : 0;
}

static void move_all_to_parent(const char *cgroup)
{
	auto_free char *path = xasprintf("%s/cgroup.procs", cgroup);
	auto_free char *parent = xasprintf("%s/..", cgroup);
	auto_fclose FILE *pids = fopen(path, "re");
	char pid[32];

	while (pids && fgets(pid, sizeof(pid), pids))
		move_process(parent, pid);
}

/* It has a session and a name of its own, so that a signal to our group or name does not reach it.
 */
static void become_helper(const char *cgroup, int pipe)
{
	uint64_t deadline;
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "cgroup-cleanup");
	dup2(pipe, STDIN_FILENO);
	closefrom(STDOUT_FILENO);
	while (read(STDIN_FILENO, &byte, 1) > 0)
		;
	deadline = now_ns() + REMOVAL_TIME;
	while (rmdir(cgroup) && errno == EBUSY && now_ns() < deadline) {
		move_all_to_parent(cgroup);
		usleep(RETRY_MICROSECONDS);
	}
	_exit(0);
}

/* Our cgroup's path from the root of the hierarchy, or NULL. */
static char *own_cgroup(void)
{
	auto_fclose FILE *file = fopen("/proc/self/cgroup", "re");
	auto_free char *line = NULL;
	size_t room;

	while (file && getline(&line, &room, file) > 0)
		if (starts_with(line, "0::"))
			return must(strndup(line + 3, strcspn(line + 3, "\n")));
	return NULL;
}

int private_cgroup_open(struct private_cgroup *cgroup, struct error *err)
{
	auto_free char *mount = mount_point_of("cgroup2", NULL);
	auto_free char *own = own_cgroup();
	auto_close int theirs = -1;
	int ends[2];

	if (!mount || !own)
		return hint(
			err,
			fail(err, -ENOENT, "cgroup programs need cgroup2, which is not mounted"),
			"mount -t cgroup2 none /sys/fs/cgroup");
	cgroup->path =
		xasprintf("%s%s/bpfgauge-%08x", mount, streq(own, "/") ? "" : own, arc4random());
	if (pipe2(ends, O_CLOEXEC))
		return fail_sys(err, -errno, "cannot create a cgroup");
	theirs = ends[0];
	cgroup->pipe = ends[1];
	cgroup->helper = fork();
	if (cgroup->helper < 0)
		return fail_sys(err, -errno, "cannot create a cgroup");
	if (!cgroup->helper)
		become_helper(cgroup->path, theirs);
	if (mkdir(cgroup->path, 0755))
		return hint(err, fail_sys(err, -errno, "cannot create the cgroup %s", cgroup->path),
			    "cgroup programs need a cgroup2 mount that root can write to");
	cgroup->fd = cgroup_open(cgroup->path, err);
	return cgroup->fd < 0 ? cgroup->fd : 0;
}

int private_cgroup_add(const struct private_cgroup *cgroup, pid_t pid, struct error *err)
{
	auto_free char *number = xasprintf("%d", pid);
	int ret = move_process(cgroup->path, number);

	return ret ? fail_sys(err, ret, "cannot move the command into %s", cgroup->path) : 0;
}

void private_cgroup_close(struct private_cgroup *cgroup)
{
	closep(&cgroup->fd);
	closep(&cgroup->pipe);
	if (cgroup->helper > 0 && waitpid(cgroup->helper, NULL, 0) > 0 &&
	    !access(cgroup->path, F_OK))
		log_warning(
			"cannot remove the cgroup %s; the command may have created cgroups in it",
			cgroup->path);
	cgroup->helper = 0;
	free(take_ptr(cgroup->path));
}
