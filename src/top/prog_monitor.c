#include "top/prog_monitor.h"

#include <math.h>

#include "base/clock.h"
#include "base/search.h"
#include "kernel/owners.h"
#include "kernel/prog.h"

/* Searching /proc costs more than measuring does. */
#define OWNER_PERIOD (5 * SECOND)

struct monitored_prog *prog_monitor_find(const struct prog_monitor *monitor, uint64_t id)
{
	vec_each_with(prog, &monitor->progs, id)
		return prog;
	return NULL;
}

static void find_owners(struct prog_monitor *monitor)
{
	cleanup(owner_search_end) struct owner_search search;

	owner_search_start(&search, &prog_kind);
	vec_each(prog, &monitor->progs) {
		const struct owner *first = owners_of(&search, prog->id).at;

		prog->owner = first ? first->pid : 0;
		if (first)
			memcpy(prog->owner_name, first->name, sizeof(prog->owner_name));
	}
	monitor->owners_found_at = now_ns();
	monitor->has_new_programs = false;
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
	};
	prog->blind_spots = reported->blind_spots;
	prog->disturbed = reported->disturbed;
	prog->estimate = reported->sampled;
	prog->history[prog->periods++ % LOAD_HISTORY] = prog->load;
}

void prog_monitor_update(struct prog_monitor *monitor, const struct report *report)
{
	cleanup(prog_monitor_done) struct prog_monitor old = { .progs = monitor->progs };

	memset(&monitor->progs, 0, sizeof(monitor->progs));
	monitor->timestamp = report->timestamp;
	vec_each(reported, &report->progs) {
		struct monitored_prog *known = prog_monitor_find(&old, reported->id);
		struct monitored_prog *prog = vec_add(&monitor->progs);

		if (known) {
			*prog = *known;
			*known = (struct monitored_prog){ .id = known->id };
		} else {
			*prog = (struct monitored_prog){
				.id = reported->id,
				.type = reported->type,
				.name = must(strdup(reported->name)),
				.history = xcalloc(LOAD_HISTORY, sizeof(*prog->history)),
			};
			monitor->has_new_programs = true;
		}
		add_period(prog, reported);
	}
	if (now_ns() >=
	    monitor->owners_found_at + (monitor->has_new_programs ? SECOND : OWNER_PERIOD))
		find_owners(monitor);
}

void prog_monitor_done(struct prog_monitor *monitor)
{
	vec_each(prog, &monitor->progs) {
		free(prog->name);
		free(prog->history);
	}
	vec_done(&monitor->progs);
}
