#include "export/prog_totals.h"

#include <math.h>
#include <string.h>

#include "base/search.h"
#include "profile/blind_spots.h"

static struct prog_total *totals_of(struct prog_totals *prog_totals, uint32_t id, uint32_t type,
				    const char *name)
{
	size_t at = vec_count_up_to(prog_totals, id);

	if (at && prog_totals->at[at - 1].id == id)
		return &prog_totals->at[at - 1];
	vec_add(prog_totals);
	memmove(prog_totals->at + at + 1, prog_totals->at + at,
		(prog_totals->len - at - 1) * sizeof(*prog_totals->at));
	prog_totals->at[at] =
		(struct prog_total){ .id = id, .type = type, .name = must(strdup(name)) };
	return &prog_totals->at[at];
}

static void add(struct total *total, double amount, bool estimate)
{
	if (isnan(amount))
		return;
	total->value += fmax(amount, 0);
	total->known = true;
	total->estimate |= estimate;
}

static void add_program(struct prog_total *totals, const struct report_prog *prog)
{
	const struct report_group *all = prog->groups.at;
	const struct report_row *time = report_time_row(all);
	bool entered_unseen = prog->blind_spots & BLIND_UNSEEN_ENTRY;

	totals->disturbed = prog->disturbed;
	totals->blind_spots = prog->blind_spots;
	totals->verified_insns = prog->verified_insns;
	add(&totals->missed, prog->kernel_missed, false);
	/* Until a program with a blind spot has been seen to run, it gets no series. */
	if (!prog->method || (!prog->sampled && isnan(time->cpu_percent) && !totals->runs.known))
		return;
	add(&totals->runs, entered_unseen && !prog->has_run_count ? NAN : (double)all->runs, false);
	add(&totals->observed, prog->seconds, false);
	add(&totals->seconds, time->cpu_percent / 100 * prog->seconds, time->share_is_estimate);
	vec_each(row, &all->rows) {
		double exact = all->runs ? row->figures.own * (double)all->runs : 0;

		if (!row->is_time && !row->unavailable)
			add(&totals->events[row->metric],
			    row->estimate ? row->figures.value_scaled : exact, row->estimate);
	}
}

void prog_totals_add_report(struct prog_totals *prog_totals, const struct report *report)
{
	vec_each(prog, &report->progs)
		add_program(totals_of(prog_totals, prog->id, prog->type, prog->name), prog);
}

void prog_totals_keep(struct prog_totals *prog_totals, const struct ids *ids)
{
	size_t kept = 0, next = 0;

	vec_each(totals, prog_totals) {
		while (next < ids->len && ids->at[next] < totals->id)
			next++;
		if (next < ids->len && ids->at[next] == totals->id)
			prog_totals->at[kept++] = *totals;
		else
			free(totals->name);
	}
	prog_totals->len = kept;
}

void prog_totals_done(struct prog_totals *prog_totals)
{
	prog_totals_keep(prog_totals, &(struct ids){});
	vec_done(prog_totals);
}
