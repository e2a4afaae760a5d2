#include "base/watch.h"

#include <poll.h>
#include <sys/param.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/signals.h"

/* How long a child has between SIGTERM and SIGKILL. */
#define GRACE (2 * SECOND)

static struct rlimit original_files;

void raise_file_limit(void)
{
	if (!original_files.rlim_max)
		getrlimit(RLIMIT_NOFILE, &original_files);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ .rlim_cur = original_files.rlim_max,
						   .rlim_max = original_files.rlim_max });
}

int watch_open(struct watch *watch, struct error *err)
{
	raise_file_limit();
	watch->signals = signals_catch(err);
	return MIN(watch->signals, 0);
}

void watch_leave(void)
{
	signals_restore_mask();
	setrlimit(RLIMIT_NOFILE, &original_files);
}

/*
 * Runs in the child. It waits for a byte on the socket GATE, and then executes ARGV. If that fails,
 * it sends errno back through GATE.
 */
static void become_child(const struct watch *watch, char *const *argv, bool stdout_to_stderr,
			 int gate)
{
	int cause;
	char go;

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	watch_leave();
	for (int fd = 0; watch->streams && fd <= STDERR_FILENO; fd++)
		dup2(watch->streams[fd], fd);
	if (stdout_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (read(gate, &go, 1) != 1)
		_exit(126);
	execvp(argv[0], argv);
	cause = errno;
	_exit(write(gate, &cause, sizeof(cause)) < 0 ? 126 : 127);
}

int watch_fork(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err)
{
	auto_close int theirs = -1;
	int ends[2];
	pid_t child;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fail_sys(err, -errno, "cannot run %s", argv[0]);
	watch->gate = ends[0];
	theirs = ends[1];
	child = fork();
	if (child < 0)
		return fail_sys(err, -errno, "cannot run %s", argv[0]);
	if (child == 0) {
		close(watch->gate);
		become_child(watch, argv, stdout_to_stderr, theirs);
	}
	watch->child = child;
	watch->program = argv[0];
	watch->child_fd = pidfd_open(child, 0);
	return watch->child_fd < 0 ? fail_sys(err, -errno, "cannot run %s", argv[0]) : 0;
}

int watch_release(struct watch *watch, struct error *err)
{
	auto_close int gate = take_fd(&watch->gate);
	int cause;

	if (send(gate, "", 1, MSG_NOSIGNAL) == 1 &&
	    read(gate, &cause, sizeof(cause)) == sizeof(cause))
		return hint(err, fail_sys(err, -cause, "cannot run %s", watch->program),
			    "COMMAND is a program and its arguments, with no shell");
	return 0;
}

int watch_spawn(struct watch *watch, char *const *argv, bool stdout_to_stderr, struct error *err)
{
	return watch_fork(watch, argv, stdout_to_stderr, err) ?: watch_release(watch, err);
}

/* A signal to the whole process group may end the child before our thread has received it. */
static bool signal_follows(const struct watch *watch, int status)
{
	return status &&
	       poll(&(struct pollfd){ .fd = watch->signals, .events = POLLIN }, 1, 50) > 0 &&
	       signals_take();
}

static void read_signals(struct watch *watch)
{
	struct rusage usage;
	int status;

	watch->interruptions = signals_take();
	watch->ended |= watch->interruptions > 0;
	if (!watch->child || wait4(watch->child, &status, WNOHANG, &usage) != watch->child)
		return;
	watch->cpu_ns = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * SECOND +
			(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * MICROSECOND;
	/* Ctrl-C reaches the child too, and that does not count as a failure of the child. */
	if (!watch->ended && !signal_follows(watch, status))
		watch->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	closep(&watch->child_fd);
	watch->child = 0;
	watch->ended = true;
}

/* Returns false if DEADLINE has passed. */
static bool await_event(struct watch *watch, int fd, uint64_t deadline)
{
	struct pollfd fds[] = { { .fd = watch->signals, .events = POLLIN },
				{ .fd = watch->child_fd, .events = POLLIN },
				{ .fd = fd, .events = POLLIN } };
	uint64_t now = now_ns();
	uint64_t left = deadline > now ? deadline - now : 0;
	struct timespec timeout = { .tv_sec = (time_t)(left / SECOND),
				    .tv_nsec = (long)(left % SECOND) };

	ppoll(fds, ARRAY_SIZE(fds), deadline == NEVER ? NULL : &timeout, NULL);
	read_signals(watch);
	return now_ns() < deadline;
}

bool watch_resume(struct watch *watch)
{
	watch->ended = false;
	read_signals(watch);
	return !watch->ended;
}

bool watch_until(struct watch *watch, uint64_t deadline)
{
	while (!watch->ended && await_event(watch, -1, deadline))
		;
	return !watch->ended;
}

bool watch_readable(struct watch *watch, int fd, uint64_t deadline)
{
	await_event(watch, fd, deadline);
	return !watch->ended;
}

void watch_end_child(struct watch *watch)
{
	uint64_t deadline = now_ns() + GRACE;

	watch->ended = true;
	closep(&watch->gate);
	if (watch->child)
		kill(watch->child, SIGTERM);
	while (watch->child && await_event(watch, -1, deadline))
		;
	if (watch->child) {
		kill(watch->child, SIGKILL);
		waitpid(watch->child, NULL, 0);
		watch->child = 0;
	}
}

void watch_close(struct watch *watch)
{
	watch_end_child(watch);
	closep(&watch->child_fd);
}

static bool wait_on_watch(void *watch, uint64_t deadline)
{
	return watch_until(watch, deadline);
}

struct waiter watch_waiter(struct watch *watch)
{
	return (struct waiter){ .wait = wait_on_watch, .context = watch };
}
