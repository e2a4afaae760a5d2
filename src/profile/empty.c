#include "profile/empty.h"

#include <fcntl.h>
#include <sys/param.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "skeleton/empty.skel.h"

#define BATCH_NS (4 * MILLISECOND)
#define FIRST_BATCH_RUNS 512

DEFINE_CLEANUP(struct empty_bpf *, empty_bpf__destroy)

int empty_load(struct empty *empty, enum empty_kind kind, struct error *err)
{
	cleanup(empty_bpf__destroyp) struct empty_bpf *skeleton = must(empty_bpf__open());
	struct bpf_program *wanted = kind == EMPTY_XDP	   ? skeleton->progs.bpfgauge_xdp :
				     kind == EMPTY_PROGRAM ? skeleton->progs.bpfgauge_empty :
							     skeleton->progs.bpfgauge_caller;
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

/* Returns the time of one run, in ns. */
static int64_t test_run(const struct empty *empty, uint32_t runs, struct error *err)
{
	char packet[64] = {};
	LIBBPF_OPTS(bpf_test_run_opts, test, .data_in = packet, .data_size_in = sizeof(packet),
		    .repeat = (int)runs);
	int ret;

	/* Stopping us, as Ctrl-Z does, interrupts it. */
	while ((ret = bpf_prog_test_run_opts(empty->prog.fd, &test)) == -EINTR)
		;
	if (ret)
		return fail_bpf(err, ret, "cannot run the empty program to calibrate with");
	return test.duration;
}

int empty_run(const struct empty *empty, uint32_t runs, struct error *err)
{
	return (int)MIN(test_run(empty, runs, err), 0);
}

int empty_run_batch(struct empty *empty, struct error *err)
{
	int64_t duration = test_run(empty, empty->batch_runs, err);

	if (duration < 0)
		return (int)duration;
	empty->batch_runs = MAX(BATCH_NS / MAX(duration, 1), 64);
	return 0;
}

void empty_close(struct empty *empty)
{
	prog_close(&empty->prog);
}
