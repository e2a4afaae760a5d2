#include "kernel/owners.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/search.h"
#include "base/text.h"
#include "kernel/descriptors.h"
#include "kernel/link.h"
#include "kernel/processes.h"
#include "kernel/prog.h"

static void find_in_process(struct owners *owners, const struct object_kind *kind, pid_t pid)
{
	auto_free char *field = xasprintf("%s_id", kind->word), *path = xasprintf("/proc/%d", pid),
		       *name = NULL;
	auto_close int folder = open(path, O_PATH | O_CLOEXEC);
	auto_vec struct numbers fds = {};

	if (folder >= 0)
		process_list(&fds, pid, "fd");
	vec_each(fd, &fds) {
		struct owner owner = { .pid = pid };
		auto_close int file = -1;
		struct details details;
		char word[16];

		if (!descriptor_word(folder, *fd, word) ||
		    (!streq(word, kind->word) &&
		     !(kind == &prog_kind && streq(word, link_kind.word))))
			continue;
		file = descriptor_details(folder, *fd);
		details_read(file, &details);
		if (!details_number(&details, field, &owner.id))
			continue;
		name = name ?: file_line("/proc/%d/comm", pid);
		TEXT_APPEND(owner.name, "%s", name ?: "");
		*vec_add(owners) = owner;
	}
}

static int by_id_and_pid(const void *a, const void *b)
{
	return by_first_u64(a, b) ?:
				    ((const struct owner *)a)->pid - ((const struct owner *)b)->pid;
}

void owners_find(struct owners *owners, const struct object_kind *kind)
{
	auto_vec struct numbers pids = {};

	processes_list(&pids);
	vec_each(pid, &pids)
		if (*pid != getpid())
			find_in_process(owners, kind, *pid);
	vec_sort_unique(owners, by_id_and_pid);
}

struct owners owners_of(const struct owners *owners, uint32_t id)
{
	size_t first = vec_count_up_to(owners, id - 1), end = vec_count_up_to(owners, id);

	return (struct owners){ end > first ? owners->at + first : NULL, end - first };
}
