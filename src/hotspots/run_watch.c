#include "hotspots/run_watch.h"

#include "base/clock.h"
#include "kernel/run_stats.h"
#include "profile/blind_spots.h"

#define ON_FOR (20 * MILLISECOND)
#define OFF_FOR (230 * MILLISECOND)

int run_watch_start(struct run_watch *watch, const struct ids *only, struct error *err)
{
	for (uint32_t id = 0;;) {
		auto_close int fd = object_next(&prog_kind, &id, err);
		struct bpf_prog_info info;

		if (fd < 0)
			return fd == -ENOENT ? run_watch_poll(watch, err) : fd;
		if ((only && !ids_contain(only, id)) || prog_read_info(fd, &info) ||
		    !is_tracing_type(info.type))
			continue;
		*vec_add(&watch->progs) = (struct watched){ .id = id, .runs_before = info.run_cnt };
		watch->next_switch = 0;
	}
}

int run_watch_poll(struct run_watch *watch, struct error *err)
{
	if (now_ns() < watch->next_switch)
		return 0;
	if (watch->stats >= 0)
		closep(&watch->stats);
	else if ((watch->stats = run_stats_enable(err)) < 0)
		return watch->stats;
	watch->next_switch = now_ns() + (watch->stats >= 0 ? ON_FOR : OFF_FOR);
	return 0;
}

void run_watch_stop(struct run_watch *watch)
{
	closep(&watch->stats);
	watch->next_switch = NEVER;
	vec_each(prog, &watch->progs) {
		auto_close int fd = prog_kind.open_id(prog->id);
		struct bpf_prog_info info;

		prog->ran =
			fd >= 0 && !prog_read_info(fd, &info) && info.run_cnt > prog->runs_before;
	}
}

void run_watch_close(struct run_watch *watch)
{
	closep(&watch->stats);
	vec_done(&watch->progs);
}
