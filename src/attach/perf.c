#include "attach/perf.h"

#include <bpf/bpf.h>
#include <limits.h>

#include "kernel/processes.h"

static const char *const type_names[] = { "raw_tracepoint", "tracepoint", "kprobe",
					  "kretprobe",	    "uprobe",	  "uretprobe" };

static bool query(struct perf_prog *prog, char *name, uint32_t size)
{
	__u64 offset, address;

	*name = '\0';
	if (bpf_task_fd_query(prog->pid, prog->fd, 0, name, &size, &prog->prog_id, &prog->type,
			      &offset, &address) ||
	    prog->type >= ARRAY_SIZE(type_names))
		return false;
	prog->type_name = type_names[prog->type];
	prog->name = name;
	prog->offset = offset;
	prog->address = address;
	return true;
}

int perf_progs_each(void (*visit)(void *context, const struct perf_prog *prog), void *context,
		    struct error *err)
{
	auto_vec struct numbers pids = {};
	char name[PATH_MAX];

	if (!have_privilege())
		return fail_bpf(err, -EPERM, "cannot ask what is attached");
	processes_list(&pids);
	vec_each(pid, &pids) {
		auto_vec struct numbers fds = {};

		process_list(&fds, *pid, "fd");
		vec_each(fd, &fds) {
			struct perf_prog prog = { .pid = *pid, .fd = *fd };

			if (query(&prog, name, sizeof(name)))
				visit(context, &prog);
		}
	}
	return 0;
}
