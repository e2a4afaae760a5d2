#include "kernel/owners.h"

#include <dirent.h>

#include "base/text.h"
#include "kernel/link.h"
#include "kernel/prog.h"

DEFINE_CLEANUP(DIR *, closedir)

static void find_in_process(struct owners *owners, const struct object_kind *kind, pid_t pid)
{
	auto_free char *path = xasprintf("/proc/%d/fd", pid);
	auto_free char *field = xasprintf("%s_id", kind->word);
	cleanup(closedirp) DIR *fds = opendir(path);
	struct dirent *entry;

	while (fds && (entry = readdir(fds))) {
		int fd = (int)strtol(entry->d_name, NULL, 10);
		uint64_t id;

		if (*entry->d_name != '.' &&
		    (object_is(kind, pid, fd) ||
		     (kind == &prog_kind && object_is(&link_kind, pid, fd))) &&
		    object_fdinfo(pid, fd, field, &id))
			*vec_add(owners) = (struct owner){ id, pid };
	}
}

void owners_find(struct owners *owners, const struct object_kind *kind)
{
	cleanup(closedirp) DIR *processes = opendir("/proc");
	struct dirent *entry;

	while (processes && (entry = readdir(processes))) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid > 0 && pid != getpid())
			find_in_process(owners, kind, pid);
	}
}
