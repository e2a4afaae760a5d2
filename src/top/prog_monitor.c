#include "top/prog_monitor.h"

#include <math.h>

#include "base/search.h"

struct monitored_prog *prog_monitor_find(const struct prog_monitor *monitor, uint64_t id)
{
	vec_each_with(prog, &monitor->progs, id)
		return prog;
	return NULL;
}

static void add_period(struct monitored_prog *prog, const struct report_prog *reported)
{
	const struct report_group *all = reported->groups.at;
	const struct report_row *time = report_time_row(all);

	prog->load = (struct prog_load){
		.runs_per_sec =
			isnan(time->cpu_percent) ? NAN : (double)all->runs / reported->seconds,
		.ns_per_run = time->unavailable ? NAN : time->figures.own,
		.cpu_percent = time->cpu_percent,
		.kernel_missed = reported->kernel_missed,
	};
	prog->blind_spots = reported->blind_spots;
	prog->disturbed = reported->disturbed;
	prog->estimate = reported->sampled;
	prog->history[prog->periods++ % LOAD_HISTORY] = prog->load;
}

int prog_monitor_update(struct prog_monitor *monitor, const struct report *report,
			struct error *err)
{
	cleanup(prog_monitor_done) struct prog_monitor old = { .progs = monitor->progs };

	memset(&monitor->progs, 0, sizeof(monitor->progs));
	monitor->timestamp = report->timestamp;
	vec_each(reported, &report->progs) {
		struct monitored_prog *known = prog_monitor_find(&old, reported->id);
		struct monitored_prog *prog = vec_add(&monitor->progs);

		if (known && known->history) {
			*prog = *known;
			*known = (struct monitored_prog){ .id = known->id };
		} else {
			*prog = (struct monitored_prog){
				.id = reported->id,
				.type = reported->type,
				.name = must(strdup(reported->name)),
				.history = xcalloc(LOAD_HISTORY, sizeof(*prog->history)),
			};
		}
		add_period(prog, reported);
	}
	return ownerships_update(&monitor->owners, err);
}

void prog_monitor_done(struct prog_monitor *monitor)
{
	vec_each(prog, &monitor->progs) {
		free(prog->name);
		free(prog->history);
	}
	vec_done(&monitor->progs);
	ownerships_done(&monitor->owners);
}
