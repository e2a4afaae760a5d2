#include "object/verifier_run.h"

#include <fcntl.h>
#include <sys/param.h>

#include "kernel/prog.h"
#include "kernel/versions.h"

#define SMALL_LOG (16 << 20)
#define LARGEST_FRAME 512

bool log_rotates(void)
{
	return kernel_version() >= LINUX(6, 4, 0);
}

/* The error is at the end of the log, so a kernel that would lose that gets the largest one. */
char *verifier_log_buffer(size_t *size)
{
	char *log = log_rotates() ? NULL : calloc(1, LARGEST_LOG);

	*size = log ? LARGEST_LOG : SMALL_LOG;
	return log ?: must(calloc(1, SMALL_LOG));
}

int verifier_run(struct verifier_run *run, const struct load_request *request, uint32_t level)
{
	size_t size;
	int fd;

	run->log = verifier_log_buffer(&size);
	fd = load_request_send_logged(request, level, run->log, size);
	verifier_stats_parse(&run->stats, run->log);
	run->fd = fd < 0 ? -1 : fd;
	return fd < 0 ? fd : 0;
}

/* The verifier removes the functions that are dead code, so the rest are found by their names. */
static bool match_live_funcs(const struct verifier_run *run, const struct linked_code *code,
			     uint32_t *depths)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	cleanup(funcs_done) struct funcs live = {};
	struct error why;
	size_t next = 0;

	if (prog_adopt(&prog, fcntl(run->fd, F_DUPFD_CLOEXEC, 0), &why) ||
	    prog_funcs(&prog, &live, &why) || live.len != run->stats.stack_depths.len)
		return false;
	for (size_t i = 0; i < code->funcs.len; i++)
		depths[i] = next < live.len && streq(live.at[next].name, code->funcs.at[i].name) ?
				    run->stats.stack_depths.at[next++] :
				    0;
	return next && next == live.len;
}

bool verifier_run_stack_depths(const struct verifier_run *run, const struct linked_code *code,
			       uint32_t *depths)
{
	uint32_t most = run->stats.stack_depths.len ? 0 : LARGEST_FRAME;

	if (run->stats.stack_depths.len == code->funcs.len) {
		memcpy(depths, run->stats.stack_depths.at, code->funcs.len * sizeof(*depths));
		return true;
	}
	if (match_live_funcs(run, code, depths))
		return true;
	vec_each(depth, &run->stats.stack_depths)
		most = MAX(most, *depth);
	for (size_t i = 0; i < code->funcs.len; i++)
		depths[i] = most;
	return false;
}

void verifier_run_done(struct verifier_run *run)
{
	closep(&run->fd);
	free(take_ptr(run->log));
	vec_done(&run->stats.stack_depths);
}
