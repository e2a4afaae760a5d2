#include "record/hooks.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/clock.h"

struct reply {
	int code;
	struct error err;
};

static void do_nothing(int signal)
{
}

/*
 * The child's main loop. It loads the library and reports the result, and then runs each requested
 * host hook until the parent closes the socket.
 */
static void serve(struct hooks *hooks, int library, bool stdout_to_stderr)
{
	struct reply reply = {};
	unsigned char hook;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/*
	 * These signals reach the whole process group, but record_end must still run. Use an empty
	 * handler, because SIG_IGN would be inherited across exec.
	 */
	signal(SIGINT, do_nothing);
	signal(SIGTERM, do_nothing);
	watch_leave();
	if (stdout_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	setvbuf(stdout, NULL, _IOLBF, 0);
	reply.code = hook_host_load(&hooks->host, library, &reply.err);
	while (write(hooks->line, &reply, sizeof(reply)) > 0 && read(hooks->line, &hook, 1) == 1)
		reply.code = hook_host_run(&hooks->host, hook, &reply.err);
	_exit(0);
}

static int fail_ended(struct hooks *hooks, const char *hook, struct error *err)
{
	const char *path = hooks->host.file->path;
	int status = 0;

	waitpid(hooks->process, &status, 0);
	closep(&hooks->line);
	hooks->process = 0;
	if (WIFEXITED(status))
		return hint(err,
			    fail(err, -ECHILD, "the hook %s of %s called exit(%d)", hook, path,
				 WEXITSTATUS(status)),
			    "a host hook must return instead of calling exit()");
	if (WTERMSIG(status) == SIGPIPE)
		raise(SIGPIPE);
	return hint(err,
		    fail(err, -ECHILD, "the hook %s of %s crashed: %s", hook, path,
			 strsignal(WTERMSIG(status))),
		    "a hook cannot call BPF helpers, and a per-CPU value needs room for every CPU");
}

static int await_reply(struct hooks *hooks, const char *hook, struct watch *watch,
		       struct error *err)
{
	unsigned int interruptions = watch->interruptions;
	struct reply reply;
	ssize_t size;

	while ((size = recv(hooks->line, &reply, sizeof(reply), MSG_DONTWAIT)) < 0 &&
	       errno == EAGAIN) {
		/* timeout(1) signals us and then our group, so the hook gets a second to finish. */
		if (watch->interruptions > interruptions &&
		    !poll(&(struct pollfd){ .fd = hooks->line, .events = POLLIN }, 1, 1000))
			return fail(err, -EINTR, "the hook %s of %s was interrupted", hook,
				    hooks->host.file->path);
		watch_readable(watch, hooks->line, NEVER);
	}
	if (size != sizeof(reply))
		return fail_ended(hooks, hook, err);
	if (reply.code)
		*err = reply.err;
	return reply.code;
}

int hooks_start(struct hooks *hooks, int library, bool stdout_to_stderr, struct watch *watch,
		struct error *err)
{
	int ends[2];
	pid_t process;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_sys(err, -errno, "cannot start the hooks");
	process = fork();
	close(ends[process != 0]);
	hooks->line = ends[process == 0];
	if (process < 0) {
		close(hooks->line);
		return fail_sys(err, -errno, "cannot start the hooks");
	}
	if (process == 0)
		serve(hooks, library, stdout_to_stderr);
	hooks->process = process;
	return await_reply(hooks, "library", watch, err);
}

int hooks_run(struct hooks *hooks, enum hook hook, struct watch *watch, struct error *err)
{
	if (!hooks->process)
		return 0;
	send(hooks->line, &(unsigned char){ hook }, 1, MSG_NOSIGNAL);
	return await_reply(hooks, hook_names[hook], watch, err);
}

void hooks_close(struct hooks *hooks)
{
	if (hooks->process) {
		close(hooks->line);
		kill(hooks->process, SIGKILL);
		waitpid(hooks->process, NULL, 0);
		hooks->process = 0;
	}
	hook_host_done(&hooks->host);
}
