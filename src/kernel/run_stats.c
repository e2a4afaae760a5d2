#include "kernel/run_stats.h"

#include "kernel/prog.h"

int run_stats_enable(struct error *err)
{
	int fd = bpf_enable_stats(BPF_STATS_RUN_TIME);

	return fd < 0 ? fail_bpf(err, fd, "cannot enable the kernel's BPF statistics") : fd;
}

/* With a descriptor held and no array asked for, the call has no way to fail. */
static struct run_stats since_load(int prog_fd)
{
	struct bpf_prog_info info;

	prog_read_info(prog_fd, &info);
	return (struct run_stats){ .runs = info.run_cnt,
				   .time_ns = info.run_time_ns,
				   .skipped = info.recursion_misses };
}

void run_counter_open(struct run_counter *counter, int prog_fd)
{
	counter->at_open = since_load(prog_fd);
	counter->open = true;
}

void run_counter_close(struct run_counter *counter, int prog_fd)
{
	counter->closed = run_counter_read(counter, prog_fd);
	counter->open = false;
}

struct run_stats run_counter_read(const struct run_counter *counter, int prog_fd)
{
	struct run_stats total = counter->closed;

	if (counter->open) {
		struct run_stats now = since_load(prog_fd);

		total.runs += now.runs - counter->at_open.runs;
		total.time_ns += now.time_ns - counter->at_open.time_ns;
		total.skipped += now.skipped - counter->at_open.skipped;
	}
	return total;
}
