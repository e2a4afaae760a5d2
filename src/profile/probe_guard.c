#include "profile/probe_guard.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "kernel/tail_call.h"
#include "kernel/versions.h"

/* A release string cannot show a fix that was ported back, so both ranges err on the safe side. */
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
 * Two profiles that start together both see no tracer yet. A name in the abstract socket namespace
 * settles that race, and goes with its process. Nothing listens on it.
 */
static int take_lock(const struct prog *prog, struct error *err)
{
	auto_close int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "bpfgauge/probe/%u",
		 prog->info.id);
	if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof(address)) == 0)
		return take_fd(&fd);
	if (errno == EADDRINUSE)
		return fail_traced(prog, err);
	return fail_sys(err, -errno, "cannot claim %s for probes", prog->name);
}

int probe_guard_claim(const struct target *target, struct error *err)
{
	const struct prog *prog = target->prog;
	struct utsname system;
	const char *bug;

	if (!target->func.name)
		return hint(err,
			    fail(err, -EOPNOTSUPP,
				 "%s has no BTF, which probes need: it was compiled without -g",
				 prog->name),
			    "compile it with -g, or use 'method stats'");
	if (!prog->info.jited_prog_len)
		return fail_not_compiled(prog, err);
	uname(&system);
	bug = tail_call_bug(system.release, system.machine, target->func.first_insn != 0);
	if (bug && prog_makes_tail_calls(prog))
		return hint(err,
			    fail(err, -EOPNOTSUPP, "%s makes tail calls, and %s", prog->name, bug),
			    "use 'method stats' on the whole program, or a newer kernel");
	return target->traced ? fail_traced(prog, err) : take_lock(prog, err);
}
