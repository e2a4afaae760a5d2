#include "base/watch.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/cleanup.h"
#include "base/clock.h"

/* How long a child has between SIGTERM and SIGKILL. */
#define GRACE (2 * SECOND)

static bool interrupted;

bool watch_was_interrupted(void)
{
	return interrupted;
}

int watch_open(struct watch *watch, struct error *err)
{
	struct rlimit files;
	sigset_t ours;

	getrlimit(RLIMIT_NOFILE, &watch->old_files);
	files = (struct rlimit){ watch->old_files.rlim_max, watch->old_files.rlim_max };
	setrlimit(RLIMIT_NOFILE, &files);

	sigemptyset(&ours);
	sigaddset(&ours, SIGINT);
	sigaddset(&ours, SIGTERM);
	sigaddset(&ours, SIGCHLD);
	sigprocmask(SIG_BLOCK, &ours, &watch->old_mask);
	watch->fd = signalfd(-1, &ours, SFD_CLOEXEC | SFD_NONBLOCK);
	return watch->fd < 0 ? fail_sys(err, -errno, "cannot watch for signals") : 0;
}

void watch_leave(const struct watch *watch)
{
	sigprocmask(SIG_SETMASK, &watch->old_mask, NULL);
	setrlimit(RLIMIT_NOFILE, &watch->old_files);
}

/* GATE tells the child when to go, and its parent why it could not. */
static void become_child(const struct watch *watch, char *const *argv, bool stdout_to_stderr,
			 int gate)
{
	int cause;
	char go;

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	watch_leave(watch);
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
	return 0;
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

static void read_signals(struct watch *watch)
{
	struct signalfd_siginfo signal;
	int status;

	while (read(watch->fd, &signal, sizeof(signal)) == sizeof(signal))
		watch->interruptions += signal.ssi_signo != SIGCHLD;
	interrupted |= watch->interruptions > 0;
	watch->ended |= interrupted;
	if (!watch->child || waitpid(watch->child, &status, WNOHANG) != watch->child)
		return;
	/* Ctrl-C reaches the child too. That is no failure of the child's. */
	if (!watch->ended)
		watch->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	watch->child = 0;
	watch->ended = true;
}

/* Returns false if DEADLINE has passed. */
static bool await_event(struct watch *watch, int fd, uint64_t deadline)
{
	struct pollfd fds[] = { { watch->fd, POLLIN }, { fd, POLLIN } };
	uint64_t now = now_ns();
	uint64_t left = deadline > now ? deadline - now : 0;
	struct timespec timeout = { (time_t)(left / SECOND), (long)(left % SECOND) };

	ppoll(fds, 2, deadline == NEVER ? NULL : &timeout, NULL);
	read_signals(watch);
	return now_ns() < deadline;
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
	closep(&watch->fd);
}
