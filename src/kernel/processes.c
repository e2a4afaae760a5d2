#include "kernel/processes.h"

#include <ctype.h>
#include <dirent.h>

#include "base/alloc.h"

DEFINE_CLEANUP(DIR *, closedir)

static void list_folder(struct numbers *numbers, const char *path)
{
	cleanup(closedirp) DIR *folder = opendir(path);
	struct dirent *entry;

	while (folder && (entry = readdir(folder)))
		if (isdigit((unsigned char)*entry->d_name))
			*vec_add(numbers) = (int)strtol(entry->d_name, NULL, 10);
}

void processes_list(struct numbers *pids)
{
	list_folder(pids, "/proc");
}

void process_list(struct numbers *numbers, pid_t pid, const char *folder)
{
	auto_free char *path = xasprintf("/proc/%d/%s", pid, folder);

	list_folder(numbers, path);
}
