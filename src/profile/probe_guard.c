#include "profile/probe_guard.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "kernel/btf.h"
#include "kernel/calls.h"
#include "kernel/tail_call.h"
#include "kernel/versions.h"

/* A release string does not show backported fixes, so both ranges err on the safe side. */
const char *tail_call_bug(const char *release, const char *machine, bool on_subprogram)
{
	long version = kernel_version_parse(release);

	if (on_subprogram && streq(machine, "x86_64") && version < LINUX(6, 7, 0))
		return "on x86-64 before Linux 6.7, probing one of its functions can loop for ever";
	if (version >= LINUX(6, 19, 0) && version <= LINUX(7, 2, 5))
		return "on this kernel, probes on it can corrupt its trampoline (CVE-2026-92485)";
	return NULL;
}

static int fail_traced(const struct prog *prog, struct error *err)
{
	return hint(
		err,
		fail(err, -EBUSY,
		     "another tracer or profile is attached to %s, and probes would measure it too",
		     prog->name),
		"wait until it has gone, or use 'method stats'");
}

/*
 * Two profiles that start together would both see no tracer yet. Binding a name in the abstract
 * socket namespace decides that race, and the name is released when the process exits. Nothing
 * listens on the socket.
 */
static int take_lock(const struct prog *prog, struct error *err)
{
	auto_close int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "bpfgauge/probe/%u",
		 prog->info.id);
	if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof(address)) == 0)
		return take_fd(&fd);
	if (errno == EADDRINUSE)
		return fail_traced(prog, err);
	return fail_sys(err, -errno, "cannot claim %s for probes", prog->name);
}

static int check_tail_calls(const struct target *target, struct error *err)
{
	struct utsname system;
	const char *bug;
	int ret;

	uname(&system);
	bug = tail_call_bug(system.release, system.machine, target->func.first_insn != 0);
	ret = bug ? prog_makes_tail_calls(&target->prog, err) : 0;
	if (ret <= 0)
		return ret;
	return hint(err,
		    fail(err, -EOPNOTSUPP, "%s makes tail calls, and %s", target->prog.name, bug),
		    "use 'method stats' on the whole program, or a newer kernel");
}

/* A trampoline passes on five argument registers, and not the arguments on the stack. */
static int check_arguments(const struct target *target, struct error *err)
{
	auto_btf struct btf *btf = btf_by_id(target->prog.info.btf_id);

	if (!btf)
		return fail_bpf(err, -errno, "cannot read the BTF of %s", target->prog.name);
	if (btf_vlen(btf__type_by_id(btf, btf__type_by_id(btf, target->func.btf_type)->type)) <=
	    MAX_ARGUMENTS)
		return 0;
	return fail(err, -EOPNOTSUPP, "%s has more than %d arguments, which a probe could lose",
		    target->func.name, MAX_ARGUMENTS);
}

/*
 * bpf_throw() walks the stack up to the program's main function, and stops at a trampoline. It then
 * resumes in the wrong frame, and the kernel panics. A trampoline above the main function is safe.
 */
static int check_exceptions(const struct target *target, struct error *err)
{
	int ret = func_can_throw(&target->prog, target->func.first_insn, err);

	if (ret < 0)
		return within(err, ret,
			      "cannot tell whether %s can reach bpf_throw(), so it gets no probes",
			      target->func.name);
	if (!ret)
		return 0;
	return hint(
		err,
		fail(err, -EOPNOTSUPP,
		     "%s can reach bpf_throw(), and an exception through a probe would crash the kernel",
		     target->func.name),
		"profile the whole program, or see 'prog hotspots ... by func'");
}

int probe_guard_claim(const struct target *target, struct error *err)
{
	const struct prog *prog = &target->prog;
	int ret;

	if (!target->func.name)
		return hint(
			err,
			fail(err, -EOPNOTSUPP,
			     "%s has no BTF, which probes need: it was compiled without -g, or its loader left that out",
			     prog->name),
			"use 'method stats', or load it with its BTF");
	if (!prog->info.jited_prog_len)
		return fail_not_compiled(prog, err);
	ret = check_tail_calls(target, err);
	if (!ret && target->func.first_insn)
		ret = check_arguments(target, err) ?: check_exceptions(target, err);
	if (ret)
		return ret;
	return target->traced ? fail_traced(prog, err) : take_lock(prog, err);
}
