#include "bench/target.h"

#include <fcntl.h>

#include "base/log.h"

/* SHARED is the object whose maps the new copy uses, or NULL. */
static int load_object(struct bench_target *target, const struct object_setup *setup,
		       const struct object_file *shared, struct error *err)
{
	struct object_file *file = &target->file;
	struct bpf_program *chosen = NULL;
	int fd, ret = object_file_open(file, target->spec->path, NULL, err);

	ret = ret ?: object_set_up(file, setup, err);
	ret = ret ?: object_choose_program(file, target->spec->name, &chosen, err);
	if (!ret && bpf_program__type(chosen) && !test_run_kind(bpf_program__type(chosen)))
		return hint(
			err,
			fail_no_test_run(bpf_program__name(chosen), bpf_program__type(chosen), err),
			"add '-- COMMAND' to attach it and measure it under a workload");
	ret = ret	     ?:
		      shared ? object_load_sharing(file, shared, err) :
			       object_load(file, setup, NULL, err);
	if (ret)
		return ret;
	fd = fcntl(bpf_program__fd(chosen), F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		return fail_sys(err, -errno, "cannot open the program %s",
				bpf_program__name(chosen));
	return prog_adopt(&target->prog, fd, err);
}

int bench_target_load(struct bench_target *target, const struct object_setup *setup,
		      enum reload what, struct error *err)
{
	/* Keep the old copy loaded for now, so that the new copy gets a different address. */
	cleanup(bench_target_close) struct bench_target old = BENCH_TARGET_INIT;
	struct prog *prog = &target->prog;
	int ret = 0;

	old.empty.prog.fd = take_fd(&target->empty.prog.fd);
	dispatcher_leave(&target->empty_entry);
	if (target->spec->path) {
		dispatcher_leave(&target->prog_entry);
		old.prog.fd = take_fd(&prog->fd);
		old.file = target->file;
		target->file = (struct object_file){};
		ret = load_object(target, setup, what == RELOAD_CODE ? &old.file : NULL, err);
	} else if (prog->fd < 0) {
		ret = prog_open(prog, &target->spec->prog, err);
	}
	if (!ret && !test_run_kind(prog->info.type))
		return fail_no_test_run(prog->name, prog->info.type, err);
	return ret ?: empty_load(&target->empty, prog->info.type, err);
}

void bench_target_join_dispatcher(struct bench_target *target)
{
	struct error why;

	if (target->prog.info.type != BPF_PROG_TYPE_XDP || target->outside_dispatcher)
		return;
	target->outside_dispatcher =
		dispatcher_join(&target->prog_entry, target->prog.fd, &why) ||
		dispatcher_join(&target->empty_entry, target->empty.prog.fd, &why);
	if (target->outside_dispatcher)
		log_warning(
			"the time of %s may be off by some nanoseconds, as the kernel calls an attached XDP program faster than others: %s",
			target->prog.name, why.message);
}

void bench_target_close(struct bench_target *target)
{
	dispatcher_leave(&target->prog_entry);
	dispatcher_leave(&target->empty_entry);
	prog_close(&target->prog);
	empty_close(&target->empty);
	object_file_close(&target->file);
}
