#include "kernel/processes.h"

#include <ctype.h>
#include <dirent.h>

#include "base/alloc.h"

DEFINE_CLEANUP(DIR *, closedir)

static void list_directory(struct numbers *numbers, const char *path)
{
	cleanup(closedirp) DIR *directory = opendir(path);
	struct dirent *entry;

	while (directory && (entry = readdir(directory)))
		if (isdigit((unsigned char)*entry->d_name))
			*vec_add(numbers) = (int)strtol(entry->d_name, NULL, 10);
}

void processes_list(struct numbers *pids)
{
	list_directory(pids, "/proc");
}

void process_list(struct numbers *numbers, pid_t pid, const char *directory)
{
	auto_free char *path = xasprintf("/proc/%d/%s", pid, directory);

	list_directory(numbers, path);
}
