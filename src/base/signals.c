#include "base/signals.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/clock.h"

#define CHECK_PERIOD (50 * MILLISECOND)
#define LONGEST_FULL_OUTPUT (250 * MILLISECOND)
#define LONGEST_UNSEEN (5 * SECOND)
#define STACK_SIZE (256 << 10)

static struct {
	sigset_t ours, original;
	int wakes; /* an eventfd, once the thread runs */
	atomic_int output;
	atomic_bool caught;
	atomic_uint received, seen;
} state = { .wakes = -1, .output = -1 };

static void die_by(int number)
{
	signal(number, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &state.ours, NULL);
	raise(number);
	/* The first process of a pid namespace is not ended by a signal's default action. */
	_exit(128 + number);
}

static bool an_output_is_full(void)
{
	int outputs[] = { STDOUT_FILENO, STDERR_FILENO, state.output };

	for (size_t i = 0; i < ARRAY_SIZE(outputs); i++)
		if (outputs[i] >= 0 &&
		    !poll(&(struct pollfd){ .fd = outputs[i], .events = POLLOUT }, 1, 0))
			return true;
	return false;
}

/*
 * The signal thread. After a signal, it kills the process if an output stays blocked or if the
 * command does not notice the signal in time. There is one exception: after a single SIGINT that
 * the command has noticed, it has stopped measuring, so its report may wait for a slow reader such
 * as a pager.
 */
static void *signal_thread(void *unused)
{
	int number = 0, next;
	uint64_t first_signal_time, writable;

	sigwait(&state.ours, &number);
	if (!state.caught)
		die_by(number);
	first_signal_time = writable = now_ns();
	for (next = number;; next = sigtimedwait(&state.ours, NULL,
						 &(struct timespec){ .tv_nsec = CHECK_PERIOD })) {
		if (next > 0) {
			number = next;
			state.received++;
			eventfd_write(state.wakes, 1);
		}
		if (!an_output_is_full() || (number == SIGINT && state.received == 1 && state.seen))
			writable = now_ns();
		if (now_ns() > writable + LONGEST_FULL_OUTPUT ||
		    (!state.seen && now_ns() > first_signal_time + LONGEST_UNSEEN))
			die_by(number);
	}
	return NULL;
}

static int start_thread(void)
{
	pthread_attr_t attributes;
	sigset_t all, before;
	pthread_t thread;
	int ret;

	/* The thread starts with every signal blocked, so that it runs no handler. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	ret = pthread_create(&thread, &attributes, signal_thread, NULL);
	pthread_attr_destroy(&attributes);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return -ret;
}

int signals_catch(struct error *err)
{
	int ret;

	state.caught = true;
	if (state.wakes >= 0)
		return state.wakes;
	state.wakes = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (state.wakes < 0)
		return fail_sys(err, -errno, "cannot watch for signals");
	sigemptyset(&state.ours);
	sigaddset(&state.ours, SIGINT);
	sigaddset(&state.ours, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &state.ours, &state.original);
	ret = start_thread();
	if (!ret)
		return state.wakes;
	signals_restore_mask();
	closep(&state.wakes);
	return fail_sys(err, ret, "cannot watch for signals");
}

void signals_release(void)
{
	state.caught = false;
}

unsigned int signals_take(void)
{
	unsigned int received;
	eventfd_t count;

	if (state.received)
		(void)eventfd_read(state.wakes, &count);
	received = state.received;
	state.seen = received;
	return received;
}

void signals_watch_output(int fd)
{
	state.output = fd;
}

void signals_restore_mask(void)
{
	pthread_sigmask(SIG_SETMASK, &state.original, NULL);
}
