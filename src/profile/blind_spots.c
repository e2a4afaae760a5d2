#include "profile/blind_spots.h"

#include <fcntl.h>
#include <poll.h>

#include "base/clock.h"
#include "kernel/calls.h"

#define TRIALS 4

static const struct {
	const char *name, *note;
} texts[] = {
	{ "tail_called",
	  "it is in a program array, and its runs by tail call are not counted here but billed to the program that started the chain" },
	{ "extension",
	  "it is an extension, and its runs are billed to the program that it extends" },
	{ "callbacks",
	  "its timer or work queue callbacks do not count as runs: only sampling measures them, as part of its share of a CPU" },
	{ "sleeps", "it can sleep, and its time is wall time, which includes the sleep" },
	{ "own_calls",
	  "it runs on system calls that bpfgauge makes too, so some of its runs are ours" },
};

const char *blind_spot_name(enum blind_spot spot)
{
	return texts[__builtin_ctz(spot)].name;
}

const char *blind_spot_note(enum blind_spot spot)
{
	return texts[__builtin_ctz(spot)].note;
}

int blind_spots_of_code(const struct prog *prog, unsigned int *spots, struct error *err)
{
	struct prog_calls calls;
	int ret = prog_calls_read(&calls, prog, err);

	*spots |= (prog->info.type == BPF_PROG_TYPE_EXT ? BLIND_EXTENSION : 0) |
		  (calls.sets_callbacks ? BLIND_CALLBACKS : 0) | (calls.sleeps ? BLIND_SLEEP : 0);
	return ret;
}

bool is_tracing_type(uint32_t prog_type)
{
	return prog_type == BPF_PROG_TYPE_TRACEPOINT || prog_type == BPF_PROG_TYPE_RAW_TRACEPOINT ||
	       prog_type == BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE ||
	       prog_type == BPF_PROG_TYPE_KPROBE || prog_type == BPF_PROG_TYPE_TRACING ||
	       prog_type == BPF_PROG_TYPE_LSM || prog_type == BPF_PROG_TYPE_PERF_EVENT ||
	       prog_type == BPF_PROG_TYPE_STRUCT_OPS;
}

/* Makes the system calls that measuring repeats: opening a program, reading /proc, and waiting. */
static void make_usual_calls(const struct prog *prog)
{
	auto_close int file = open("/proc/self/comm", O_RDONLY | O_CLOEXEC);
	char name[16];

	(void)close(prog_kind.open_id(prog->info.id));
	(void)!read(file, name, sizeof(name));
	(void)ppoll(NULL, 0, &(struct timespec){}, NULL);
}

static uint64_t run_count(const struct prog *prog)
{
	struct bpf_prog_info info;

	(void)prog_read_info(prog->fd, &info);
	return info.run_cnt;
}

/*
 * The program must run in every trial. A program that is busy on other CPUs does that too, so it
 * must also run more than twice as often during our calls as in an equal time without them.
 */
bool runs_on_our_calls(const struct prog *prog)
{
	uint64_t with_calls = 0, without = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		uint64_t before = run_count(prog), start = now_ns(), between, end;

		for (int i = 0; i < TRIALS; i++)
			make_usual_calls(prog);
		end = 2 * now_ns() - start;
		between = run_count(prog);
		if (between - before < TRIALS)
			return false;
		while (now_ns() < end)
			;
		with_calls += between - before;
		without += run_count(prog) - between;
	}
	return with_calls > 2 * without;
}
