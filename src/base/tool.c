#include "base/tool.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/text.h"

int memory_file(const void *data, size_t size, struct error *err)
{
	auto_close int fd = memfd_create("bpfgauge", MFD_CLOEXEC);

	if (fd < 0 || (size && pwrite(fd, data, size, 0) != (ssize_t)size))
		return fail_sys(err, -errno, "cannot make a file in memory");
	return take_fd(&fd);
}

char *memory_file_path(int fd)
{
	return xasprintf("/proc/self/fd/%d", fd);
}

int tool_run(char *const *argv, int input, const int *shared, struct error *err)
{
	auto_close int output = memory_file(NULL, 0, err);
	/* An empty input. /dev/null may not exist in a container that holds only this program. */
	auto_close int nothing = input < 0 ? memory_file(NULL, 0, err) : -1;
	posix_spawn_file_actions_t actions;
	int status, ret;
	pid_t child;

	if (output < 0 || (input < 0 && nothing < 0))
		return output < 0 ? output : nothing;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, input < 0 ? nothing : input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	for (; *shared >= 0; shared++)
		posix_spawn_file_actions_adddup2(&actions, *shared, *shared);
	ret = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (ret)
		return fail_sys(err, -ret, "cannot run %s", argv[0]);
	if (waitpid(child, &status, 0) < 0 || status)
		return fail(err, -ECHILD, "%s failed", argv[0]);
	lseek(output, 0, SEEK_SET);
	return take_fd(&output);
}
