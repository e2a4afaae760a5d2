#include "kernel/load_hook.h"

#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/library.h"

/* The verifier gives up with EAGAIN whenever a signal is pending. */
#define LOAD_ATTEMPTS 5

#ifdef STATIC_BUILD

/* The linker's --wrap=syscall gives these names their meaning. */
#define OUR_SYSCALL __wrap_syscall
#define libc_syscall __real_syscall
long OUR_SYSCALL(long sysno, ...);
long libc_syscall(long number, ...);

#else

#define OUR_SYSCALL syscall
static long (*libc_syscall)(long number, ...);

__attribute__((constructor)) static void find_libc_syscall(void)
{
	libc_syscall = dlsym(RTLD_NEXT, "syscall");
}

#endif

static _Thread_local load_hook current_hook;
static _Thread_local void *current_context;

void load_hook_set(load_hook hook, void *context)
{
	current_hook = hook;
	current_context = context;
}

int load_request_send(const struct load_request *request)
{
	struct load_request copy = *request; /* the kernel writes to it */
	int attempts = LOAD_ATTEMPTS;
	long fd;

	do
		fd = libc_syscall(SYS_bpf, BPF_PROG_LOAD, &copy.attr, copy.size);
	while (fd < 0 && errno == EAGAIN && --attempts);
	return fd < 0 ? -errno : (int)fd;
}

int load_request_send_logged(const struct load_request *request, uint32_t level, char *log,
			     size_t size)
{
	struct load_request logged = *request;

	*log = '\0';
	logged.attr.log_level = level;
	logged.attr.log_buf = (uintptr_t)log;
	logged.attr.log_size = size;
	return load_request_send(&logged);
}

static long call_hook(const void *attr, unsigned int size)
{
	struct load_request request = { .size = size };
	int fd = -E2BIG;

	if (size <= sizeof(request.bytes)) {
		memcpy(request.bytes, attr, size);
		fd = current_hook(current_context, &request);
	}
	if (fd >= 0)
		return fd;
	errno = -fd;
	return -1;
}

/* Like libc's, this reads six arguments, however many the caller passed. */
__attribute__((no_sanitize("address"))) long OUR_SYSCALL(long sysno, ...)
{
	long args[6];
	va_list list;

	va_start(list, sysno);
	for (size_t i = 0; i < 6; i++)
		args[i] = va_arg(list, long);
	va_end(list);
	if (current_hook && sysno == SYS_bpf && (int)args[0] == BPF_PROG_LOAD)
		return call_hook(request_pointer(args[1]), (unsigned int)args[2]);
	return libc_syscall(sysno, args[0], args[1], args[2], args[3], args[4], args[5]);
}
