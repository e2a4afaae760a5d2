#include "kernel/privilege.h"

#include <bpf/bpf.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/text.h"
#include "kernel/versions.h"

bool have_capability(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	return !syscall(SYS_capget, &header, sets) &&
	       (sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability));
}

bool have_privilege(void)
{
	uint32_t id;

	/* Ask the kernel, because capabilities in a user namespace do not allow this call. */
	return bpf_prog_get_next_id(0, &id) != -EPERM;
}

int explain_privilege(struct error *err, int code)
{
	if (code == -EPERM && kernel_version() < LINUX(5, 11, 0) &&
	    !have_capability(CAP_SYS_RESOURCE))
		error_hint(
			err,
			"before Linux 5.11, BPF objects count as locked memory: raise 'ulimit -l', or add CAP_SYS_RESOURCE");
	if ((code != -EPERM && code != -EACCES) || have_privilege())
		return code;
	if (have_capability(CAP_SYS_ADMIN))
		error_hint(
			err,
			"a user namespace or a seccomp filter prevents this process from using BPF: run it as the host's root, with the bpf system call allowed");
	else if (geteuid() == 0)
		error_hint(
			err,
			"this needs CAP_SYS_ADMIN: run it as root with that capability (in a container, --cap-add SYS_ADMIN)");
	else
		error_hint(err, "this needs privilege (CAP_SYS_ADMIN): run it as root, with sudo");
	return code;
}

int explain_sampling_privilege(struct error *err, int code)
{
	static const struct {
		int number;
		const char *name;
	} needed[] = { { CAP_SYS_ADMIN, "CAP_SYS_ADMIN" },
		       { CAP_SYSLOG, "CAP_SYSLOG" },
		       { CAP_IPC_LOCK, "CAP_IPC_LOCK" } };
	char missing[64] = "";

	if (code != -EPERM && code != -EACCES)
		return code;
	for (size_t i = 0; i < ARRAY_SIZE(needed); i++)
		if (!have_capability(needed[i].number))
			TEXT_LIST(missing, needed[i].name);
	if (!*missing)
		return explain_privilege(err, code);
	return hint(
		err, code,
		"sampling needs CAP_SYS_ADMIN, CAP_SYSLOG and CAP_IPC_LOCK, and we lack %s: run it as root, with those",
		missing);
}
