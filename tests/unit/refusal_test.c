/* What happens when the kernel refuses a call. These definitions replace the libraries' own. */
#include "tests/unit/unit.h"

#include <sys/syscall.h>

#include "kernel/tail_call.h"
#include "perf/event.h"

int bpf_obj_get_info_by_fd(int fd, void *info, __u32 *size)
{
	return 0;
}

int bpf_map_get_fd_by_id(__u32 id)
{
	return -EMFILE;
}

static void a_map_that_cannot_be_opened_is_not_no_tail_calls(void **state)
{
	struct prog prog = { .info.nr_map_ids = 1 };
	struct error err;

	assert_int_equal(prog_makes_tail_calls(&prog, &err), -EMFILE);
}

/* A PMU like Apple's, which also has only one level of precision. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's name is reserved. */
long syscall(long number, ...)
{
	const struct perf_event_attr *attr;
	va_list args;

	va_start(args, number);
	attr = va_arg(args, const struct perf_event_attr *);
	va_end(args);
	errno = EOPNOTSUPP;
	return number == SYS_perf_event_open && attr->exclude_guest && attr->precise_ip <= 1 ? 99 :
											       -1;
}

static void an_event_is_tried_again_without_guests(void **state)
{
	struct perf_event_attr attr = {};

	assert_int_equal(event_open(&attr, 0, -1), 99);
	assert_true(attr.exclude_guest);
}

static void only_the_best_precision_gives_way(void **state)
{
	struct perf_event_attr attr = {};

	assert_int_equal(event_open_sampling(&(struct event){ .precise = 2 }, &attr, -1, 0),
			 -EOPNOTSUPP);
	assert_int_equal(
		event_open_sampling(&(struct event){ .precise = PRECISE_BEST }, &attr, -1, 0), 99);
	assert_int_equal(attr.precise_ip, 1);
}

RUN_TESTS(TEST(a_map_that_cannot_be_opened_is_not_no_tail_calls),
	  TEST(an_event_is_tried_again_without_guests), TEST(only_the_best_precision_gives_way))
