#include "top/groups.h"

#include "base/clock.h"

/* A sum is unknown only if all its parts are. */
static void add_known(double *sum, double part)
{
	if (!isnan(part))
		*sum = part + (isnan(*sum) ? 0 : *sum);
}

void prog_group_add(struct prog_group *group, const struct monitored_prog *prog)
{
	struct prog_load *load = &group->sum.load;

	if (!group->count++ || prog->load.cpu_percent > group->busiest) {
		group->sum.id = prog->id;
		group->busiest = fmax(prog->load.cpu_percent, 0);
	}
	add_known(&load->runs_per_sec, prog->load.runs_per_sec);
	add_known(&load->cpu_percent, prog->load.cpu_percent);
	add_known(&load->kernel_missed, prog->load.kernel_missed);
	group->sum.blind_spots |= prog->blind_spots;
	group->sum.disturbed |= prog->disturbed;
	group->sum.estimate |= prog->estimate;
	/* An estimate includes callbacks, which are not runs. */
	load->ns_per_run =
		group->sum.estimate ? NAN : load->cpu_percent / 100 * SECOND / load->runs_per_sec;
}

void prog_groups_make(struct prog_groups *groups, const struct prog_monitor *monitor, bool by_owner)
{
	vec_each(prog, &monitor->progs) {
		const struct ownership *whose = ownership_of(&monitor->owners.progs, prog->id);
		struct prog_group wanted = PROG_GROUP_INIT, *found = NULL;

		wanted.owner = by_owner ? whose->owner : NULL;
		wanted.unit = whose->unit;
		vec_each(group, groups)
			if (streq_or_null(group->owner, wanted.owner) &&
			    streq_or_null(group->unit, wanted.unit))
				found = group;
		if (!found)
			*(found = vec_add(groups)) = wanted;
		prog_group_add(found, prog);
	}
}
