#include "kernel/privilege.h"

#include <bpf/bpf.h>
#include <sys/syscall.h>
#include <unistd.h>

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

	/* Asked of the kernel, since capabilities in a user namespace count for nothing here. */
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
			"a user namespace or a seccomp filter keeps this process from BPF: run it as the host's root, with the bpf system call allowed");
	else if (geteuid() == 0)
		error_hint(
			err,
			"this needs CAP_SYS_ADMIN: run it as root with that capability (in a container, --cap-add SYS_ADMIN)");
	else
		error_hint(err, "this needs privilege (CAP_SYS_ADMIN): run it as root, with sudo");
	return code;
}
