#include "kernel/run_stats.h"

#include "kernel/prog.h"

int run_stats_enable(struct error *err)
{
	int fd = bpf_enable_stats(BPF_STATS_RUN_TIME);

	return fd < 0 ? fail_bpf(err, fd, "cannot enable the kernel's BPF statistics") : fd;
}

static bool read_since_load(int prog_fd, struct run_stats *stats)
{
	struct bpf_prog_info info;

	if (prog_fd < 0 || prog_read_info(prog_fd, &info))
		return false;
	*stats = (struct run_stats){ .runs = info.run_cnt,
				     .time_ns = info.run_time_ns,
				     .skipped = info.recursion_misses };
	return true;
}

void run_counter_open(struct run_counter *counter, int prog_fd)
{
	counter->open = read_since_load(prog_fd, &counter->last_read);
}

void run_counter_close(struct run_counter *counter, int prog_fd)
{
	(void)run_counter_read(counter, prog_fd);
	counter->open = false;
}

struct run_stats run_counter_read(struct run_counter *counter, int prog_fd)
{
	struct run_stats now;

	if (counter->open && read_since_load(prog_fd, &now)) {
		counter->total.runs += now.runs - counter->last_read.runs;
		counter->total.time_ns += now.time_ns - counter->last_read.time_ns;
		counter->total.skipped += now.skipped - counter->last_read.skipped;
		counter->last_read = now;
	}
	return counter->total;
}
