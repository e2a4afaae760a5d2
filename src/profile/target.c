#include "profile/target.h"

#include <fcntl.h>

#include "base/clock.h"
#include "kernel/tail_call.h"

static int fail_no_function(const struct prog *prog, const struct funcs *funcs, const char *name,
			    struct error *err)
{
	int ret = fail(err, -ENOENT, "%s has no function '%s'", prog->name, name);
	char names[768] = "";

	vec_each(func, funcs)
		TEXT_LIST(names, func->name);
	if (!funcs->len)
		return hint(
			err, ret,
			"it has no BTF to name its functions: it was compiled without -g, or its loader left that out");
	return hint(err, ret, "its functions: %s; one that was inlined needs __noinline", names);
}

static int find_function(struct target *target, const char *name, struct error *err)
{
	cleanup(funcs_done) struct funcs funcs = {};
	int ret = prog_funcs(&target->prog, &funcs, err);

	if (ret)
		return ret;
	vec_each(func, &funcs) {
		if (!name || streq(func->name, name)) {
			target->func = *func;
			func->name = NULL;
			return 0;
		}
	}
	return name ? fail_no_function(&target->prog, &funcs, name, err) : 0;
}

DEFINE_CLEANUP(struct target *, target_free)

int target_new(struct target **result, struct prog *prog, const char *func, struct error *err)
{
	cleanup(target_freep) struct target *target = xcalloc(1, sizeof(*target));
	int ret;

	target->prog = *prog;
	prog->fd = -1;
	ret = find_function(target, func, err);
	ret = ret ?: blind_spots_of_code(&target->prog, &target->blind_spots, err);
	ret = ret ?: prog_makes_tail_calls(&target->prog, err);
	if (ret < 0)
		return ret;
	target->makes_tail_calls = ret;
	*result = take_ptr(target);
	return 0;
}

void target_free(struct target *target)
{
	prog_close(&target->prog);
	free(target->func.name);
	free(target->why);
	free(target->refusal);
	tally_done(&target->reported);
	free(target);
}

/* Returns a new descriptor. It is negative if we did not hold the program, and it has gone. */
static int open_program(struct target *target)
{
	int fd = target->prog.fd >= 0 ? fcntl(target->prog.fd, F_DUPFD_CLOEXEC, 0) :
					prog_kind.open_id(target->prog.info.id);

	if (fd < 0 && errno != ENOENT)
		target->failure = -errno;
	return fd;
}

void target_start_stats(struct target *target)
{
	auto_close int fd = target->loaded_after ? -1 : open_program(target);

	/* A new program's statistics start at zero, so none of its runs need be missed. */
	target->observed_since = target->loaded_after ?: now_ns();
	if (target->loaded_after)
		target->stats = (struct run_counter){ .open = true };
	else
		run_counter_open(&target->stats, fd);
}

void target_stop_stats(struct target *target)
{
	auto_close int fd = open_program(target);

	target_stop_observing(target, now_ns());
	run_counter_close(&target->stats, fd);
}

struct sums target_read_stats(struct target *target)
{
	auto_close int fd = target->stats.open ? open_program(target) : -1;
	struct run_stats counted = run_counter_read(&target->stats, fd);

	return (struct sums){
		.runs = counted.runs,
		.total = counted.time_ns,
		.enabled = counted.time_ns,
		.running = counted.time_ns,
		.by_statistics = true,
	};
}

int target_try_own_calls(struct target *target, struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	auto_close int stats = -1;

	if (target->tried_own_calls || !is_tracing_type(target->prog.info.type))
		return 0;
	target->tried_own_calls = true;
	stats = run_stats_enable(err);
	if (stats < 0)
		return stats;
	prog = target->prog;
	prog.fd = open_program(target);
	if (prog.fd >= 0 && runs_on_our_calls(&prog))
		target->blind_spots |= BLIND_OWN_CALLS;
	return 0;
}
