#include "kernel/container.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "kernel/privilege.h"

/* The kernel gives its first pid namespace this inode number. */
#define FIRST_PID_NAMESPACE 0xeffffffc

static bool has_own_pids(void)
{
	struct stat namespace;

	return !stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != FIRST_PID_NAMESPACE;
}

bool in_container(void)
{
	struct stat ours, first;

	return has_own_pids() || (!stat("/", &ours) && !stat("/proc/1/root", &first) &&
				  (ours.st_dev != first.st_dev || ours.st_ino != first.st_ino));
}

const char *processes_hidden(void)
{
	if (access("/proc/self", F_OK))
		return "/proc is not mounted; mount it with 'mount -t proc proc /proc'";
	if (has_own_pids())
		return "this container does not see the host's processes; pass them in (--pid=host, or hostPID: true)";
	if (!have_capability(CAP_SYS_PTRACE) ||
	    !(have_capability(CAP_DAC_READ_SEARCH) || have_capability(CAP_DAC_OVERRIDE)))
		return "reading other processes' open files needs CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH";
	return NULL;
}

void warn_if_processes_hidden(const char *missing)
{
	const char *reason = processes_hidden();

	if (reason)
		log_warning("%s may be missing: %s", missing, reason);
}
