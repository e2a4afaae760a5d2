#include "kernel/test_run.h"

#include <fcntl.h>
#include <linux/if_ether.h>
#include <sys/param.h>

#include "base/clock.h"
#include "skeleton/empty.skel.h"

#define PACKET_MARGIN 640 /* the kernel's headroom and tailroom */
#define BATCH_NS (4 * MILLISECOND)
#define FIRST_BATCH_RUNS 512

/* BPF_NETFILTER, which is newer than our headers. */
#define ATTACH_TYPE_NETFILTER 45

enum test_run_kind test_run_kind(uint32_t prog_type)
{
	switch (prog_type) {
	case BPF_PROG_TYPE_XDP:
	case BPF_PROG_TYPE_SOCKET_FILTER:
	case BPF_PROG_TYPE_SCHED_CLS:
	case BPF_PROG_TYPE_SCHED_ACT:
	case BPF_PROG_TYPE_CGROUP_SKB:
	case BPF_PROG_TYPE_LWT_IN:
	case BPF_PROG_TYPE_LWT_OUT:
	case BPF_PROG_TYPE_LWT_XMIT:
	case BPF_PROG_TYPE_LWT_SEG6LOCAL:
	case BPF_PROG_TYPE_FLOW_DISSECTOR:
	case PROG_TYPE_NETFILTER:
		return TEST_RUN_PACKET;
	case BPF_PROG_TYPE_SK_LOOKUP:
		return TEST_RUN_CONTEXT;
	case BPF_PROG_TYPE_RAW_TRACEPOINT:
	case BPF_PROG_TYPE_SYSCALL:
		return TEST_RUN_ONCE;
	default:
		return TEST_RUN_NONE;
	}
}

int fail_no_test_run(const char *name, uint32_t prog_type, struct error *err)
{
	return hint(err,
		    fail(err, -EOPNOTSUPP, "the kernel cannot test-run %s, a %s program", name,
			 prog_type_str(prog_type) ?: "newer kind of"),
		    "attach it, and trigger its event instead");
}

/* A signal that stops us, as Ctrl-Z does, interrupts the call. Only a single run is tried again. */
int test_run(const struct prog *prog, struct bpf_test_run_opts *test)
{
	int ret;

	if (test_run_kind(prog->info.type) == TEST_RUN_ONCE && test->repeat == 1)
		test->repeat = 0;
	do
		ret = bpf_prog_test_run_opts(prog->fd, test);
	while (ret == -EINTR && test->repeat <= 1);
	return ret;
}

/* The kernel gives only EINVAL, so this checks each thing that it could mean. */
static const char *cause_of_invalid(const struct prog *prog, const struct bpf_test_run_opts *test)
{
	enum test_run_kind kind = test_run_kind(prog->info.type);

	if (kind != TEST_RUN_PACKET && (test->data_in || test->data_out))
		return "this type of program takes no packet: leave out data_in and data_out";
	if (kind == TEST_RUN_ONCE && (test->repeat || test->ctx_out))
		return "this type of program takes no repeat and no ctx_out";
	if (kind != TEST_RUN_PACKET)
		return "ctx_in must hold all of the context that the program reads";
	if (test->data_size_in < ETH_HLEN)
		return "data_in must be a packet of at least 14 bytes";
	if (test->data_size_in > (uint32_t)getpagesize() - PACKET_MARGIN)
		return "a packet must fit in a page, with about 600 bytes to spare";
	if (test->ctx_size_in)
		return "ctx_in must be the struct that the program's type takes, with only the fields that a test may set";
	if (prog->info.type == BPF_PROG_TYPE_XDP)
		return "an XDP program for a device map or a CPU map cannot be test-run";
	return "the packet is too short for the headers that its protocol has";
}

int fail_test_run(const struct prog *prog, const struct bpf_test_run_opts *test, int code,
		  struct error *err)
{
	if (code == -ENOTSUPP || code == -EOPNOTSUPP)
		return fail_no_test_run(prog->name, prog->info.type, err);
	if (code == -ENOSPC)
		return hint(err,
			    fail(err, code, "the output needs %u bytes of data and %u of context",
				 test->data_size_out, test->ctx_size_out),
			    "raise data_size_out or ctx_size_out");
	if (code == -EINVAL)
		return hint(
			err,
			fail(err, code,
			     "the kernel refused to run %s on %u bytes of data and %u of context",
			     prog->name, test->data_size_in, test->ctx_size_in),
			"%s", cause_of_invalid(prog, test));
	return fail_bpf(err, code, "cannot run %s", prog->name);
}

DEFINE_CLEANUP(struct empty_bpf *, empty_bpf__destroy)

static int load_only(struct empty *empty, struct empty_bpf *skeleton, struct bpf_program *wanted,
		     struct error *err)
{
	struct bpf_program *program;
	int ret, fd;

	bpf_object__for_each_program(program, skeleton->obj)
		bpf_program__set_autoload(program, program == wanted);
	ret = empty_bpf__load(skeleton);
	if (ret)
		return fail_bpf(err, ret, "cannot load the empty program to calibrate with");
	fd = fcntl(bpf_program__fd(wanted), F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		return fail_sys(err, -errno, "cannot keep the empty program to calibrate with");
	empty->batch_runs = FIRST_BATCH_RUNS;
	return prog_adopt(&empty->prog, fd, err);
}

int empty_load(struct empty *empty, uint32_t prog_type, struct error *err)
{
	cleanup(empty_bpf__destroyp) struct empty_bpf *skeleton = must(empty_bpf__open());
	struct bpf_program *program = skeleton->progs.bpfgauge_empty;

	if (prog_type == BPF_PROG_TYPE_XDP)
		program = skeleton->progs.bpfgauge_xdp;
	else
		bpf_program__set_type(program, prog_type);
	if (prog_type == BPF_PROG_TYPE_SK_LOOKUP)
		bpf_program__set_expected_attach_type(program, BPF_SK_LOOKUP);
	if (prog_type == PROG_TYPE_NETFILTER)
		bpf_program__set_expected_attach_type(program, ATTACH_TYPE_NETFILTER);
	if (prog_type == BPF_PROG_TYPE_SYSCALL)
		bpf_program__set_flags(program, BPF_F_SLEEPABLE);
	return load_only(empty, skeleton, program, err);
}

int empty_load_caller(struct empty *empty, struct error *err)
{
	cleanup(empty_bpf__destroyp) struct empty_bpf *skeleton = must(empty_bpf__open());

	return load_only(empty, skeleton, skeleton->progs.bpfgauge_caller, err);
}

/* Returns the time of one run, in ns. */
static int64_t time_runs(const struct empty *empty, uint32_t runs, struct error *err)
{
	char packet[64] = {};
	LIBBPF_OPTS(bpf_test_run_opts, test, .data_in = packet, .data_size_in = sizeof(packet),
		    .repeat = (int)runs);
	int ret;

	while ((ret = test_run(&empty->prog, &test)) == -EINTR)
		;
	if (ret)
		return fail_bpf(err, ret, "cannot run the empty program to calibrate with");
	return test.duration;
}

int empty_run(const struct empty *empty, uint32_t runs, struct error *err)
{
	int64_t duration = time_runs(empty, runs, err);

	return duration < 0 ? (int)duration : 0;
}

int empty_run_batch(struct empty *empty, struct error *err)
{
	int64_t duration = time_runs(empty, empty->batch_runs, err);

	if (duration < 0)
		return (int)duration;
	empty->run_ns = duration;
	empty->batch_runs = MAX(BATCH_NS / MAX(duration, 1), 64);
	return 0;
}

void empty_close(struct empty *empty)
{
	prog_close(&empty->prog);
}
