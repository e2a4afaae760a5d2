/*
 * Does a known amount of something, for tests and benchmarks.
 *
 * usage: workload close COUNT    closes descriptor 4242, which nothing else does
 *        workload fault COUNT    touches that many new pages of 64 KiB, from 0x200000000
 *        workload spin COUNT     goes round that many thousand times in spin(), called by outer()
 *        workload getppid COUNT  makes that system call
 *        workload stream COUNT   sends that many TCP segments to itself, on the loopback device
 *        workload calls RATE     calls getppid so many times a second, until it is killed
 *        workload packets RATE   the same with UDP packets to itself, on the loopback device
 */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"

#define STEP 0x10000

static __attribute__((noinline)) void spin(long count)
{
	for (volatile long i = 0; i < 1000 * count; i++)
		;
}

static __attribute__((noinline)) void outer(long count)
{
	spin(count);
}

static int fault(long count)
{
	volatile char *pages = mmap((void *)0x200000000, count * STEP, PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	if (pages == MAP_FAILED)
		return 1;
	madvise((void *)pages, count * STEP, MADV_NOHUGEPAGE);
	for (long i = 0; i < count; i++)
		pages[i * STEP] = 1;
	return 0;
}

static int connect_to_self(int fd)
{
	struct sockaddr_in self = { .sin_family = AF_INET,
				    .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(self);

	return bind(fd, (struct sockaddr *)&self, size) ||
	       getsockname(fd, (struct sockaddr *)&self, &size) ||
	       connect(fd, (struct sockaddr *)&self, size);
}

static int stream(long count)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0), failed;
	char byte = 0;

	if (fd < 0)
		return 1;
	failed = connect_to_self(fd);
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
	while (!failed && count--)
		failed = send(fd, &byte, 1, 0) != 1 || recv(fd, &byte, 1, 0) != 1;
	close(fd);
	return failed;
}

/* It sleeps through a long gap, and spins through a short one. */
static int pace(long rate, int fd)
{
	char byte = 0;

	if (fd >= 0 && connect_to_self(fd))
		return 1;
	for (uint64_t next = now_ns();; next += SECOND / rate) {
		while (now_ns() < next)
			if (rate < 10000)
				clock_nanosleep(
					CLOCK_MONOTONIC, TIMER_ABSTIME,
					&(struct timespec){ .tv_sec = (time_t)(next / SECOND),
							    .tv_nsec = (long)(next % SECOND) },
					NULL);
		if (fd < 0)
			getppid();
		else if (send(fd, &byte, 1, 0) == 1)
			recv(fd, &byte, 1, MSG_DONTWAIT);
	}
}

int main(int argc, char **argv)
{
	long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (argc != 3)
		return 2;
	if (!strcmp(argv[1], "fault"))
		return fault(count);
	if (!strcmp(argv[1], "stream"))
		return stream(count);
	if (!strcmp(argv[1], "calls"))
		return pace(count, -1);
	if (!strcmp(argv[1], "packets"))
		return pace(count, socket(AF_INET, SOCK_DGRAM, 0));
	if (!strcmp(argv[1], "getppid"))
		while (count--)
			getppid();
	else if (!strcmp(argv[1], "spin"))
		outer(count);
	else
		while (count--)
			close(4242);
	return 0;
}
