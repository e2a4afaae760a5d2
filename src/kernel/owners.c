#include "kernel/owners.h"

#include "kernel/link.h"
#include "kernel/processes.h"
#include "kernel/prog.h"

static void find_in_process(struct owners *owners, const struct object_kind *kind, pid_t pid)
{
	auto_free char *field = xasprintf("%s_id", kind->word);
	auto_vec struct numbers fds = {};
	uint64_t id;

	process_list(&fds, pid, "fd");
	vec_each(fd, &fds)
		if ((object_is(kind, pid, *fd) ||
		     (kind == &prog_kind && object_is(&link_kind, pid, *fd))) &&
		    object_fdinfo(pid, *fd, field, &id))
			*vec_add(owners) = (struct owner){ id, pid };
}

void owners_find(struct owners *owners, const struct object_kind *kind)
{
	auto_vec struct numbers pids = {};

	processes_list(&pids);
	vec_each(pid, &pids)
		if (*pid != getpid())
			find_in_process(owners, kind, *pid);
}
