#include "profile/machine_runs.h"

#include "base/clock.h"
#include "base/search.h"
#include "kernel/prog.h"

/* Reading every program at both ends of a window then takes 0.2% of the time. */
#define SCAN_PAUSE_FACTOR 1000

/* Marks each program's count, and adds the runs since its last mark to *RUNS. */
static int scan(struct machine_runs *machine, double *runs, struct error *err)
{
	cleanup(machine_runs_done) struct machine_runs old = { .marks = machine->marks };
	uint64_t began = now_ns();

	memset(&machine->marks, 0, sizeof(machine->marks));
	for (uint32_t id = 0;;) {
		auto_close int fd = object_next(&prog_kind, &id, err);
		struct bpf_prog_info info;

		if (fd < 0) {
			machine->scan_time = now_ns() - began;
			return fd == -ENOENT ? 0 : fd;
		}
		if (prog_read_info(fd, &info) || starts_with(info.name, OWN_PREFIX))
			continue;
		*vec_add(&machine->marks) = (struct run_mark){ .id = id, .runs = info.run_cnt };
		*runs += (double)info.run_cnt;
		vec_each_with(mark, &old.marks, id)
			*runs -= (double)mark->runs;
	}
}

int machine_runs_start(struct machine_runs *machine, bool always, struct error *err)
{
	double ignored = 0;
	int ret;

	machine->marked = always || now_ns() >= machine->next_scan;
	if (!machine->marked)
		return 0;
	ret = scan(machine, &ignored, err);
	machine->next_scan = now_ns() + SCAN_PAUSE_FACTOR * machine->scan_time;
	return ret;
}

int machine_runs_take(struct machine_runs *machine, uint64_t span, double *runs, struct error *err)
{
	int ret;

	*runs = machine->marked ? 0 : machine->runs_per_ns * (double)span;
	if (!machine->marked)
		return 0;
	ret = scan(machine, runs, err);
	machine->runs_per_ns = span ? *runs / (double)span : 0;
	return ret;
}

void machine_runs_done(struct machine_runs *machine)
{
	vec_done(&machine->marks);
}
