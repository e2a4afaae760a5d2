#include "export/prog_totals.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/search.h"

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

void prog_totals_add_census(struct prog_totals *prog_totals, const struct census *census)
{
	vec_each(resident, &census->residents) {
		struct prog_total *totals =
			totals_of(prog_totals, resident->id, resident->type, resident->name);
		double runs = (double)resident->runs,
		       seconds = (double)resident->observed_ns / SECOND;

		totals->disturbed = resident->disturbed;
		totals->blind_spots = resident->blind_spots;
		if (isnan(resident->load.cpu_percent) && !totals->runs.known)
			continue;
		add(&totals->runs, runs, false);
		add(&totals->seconds, resident->load.cpu_percent / 100 * seconds,
		    resident->estimate);
		add(&totals->observed, seconds, false);
	}
}

void prog_totals_add_report(struct prog_totals *prog_totals, const struct report *report)
{
	vec_each(section, &report->sections) {
		const struct target *target = section->target;
		struct prog_total *totals = totals_of(prog_totals, target->prog->info.id,
						      target->prog->info.type, target->prog->name);

		totals->disturbed = target->disturbance;
		totals->blind_spots = target->blind_spots;
		if (!target->method)
			continue;
		add(&totals->runs, target->uncounted ? NAN : (double)section->runs, false);
		add(&totals->observed, section->seconds, false);
		vec_each(row, &section->rows) {
			double amount = row->unavailable ? NAN :
					row->estimate	 ? row->figures.value_scaled :
					section->runs ? row->figures.own * (double)section->runs :
							0;

			if (row->metric->is_time)
				add(&totals->seconds, amount / SECOND, row->estimate);
			else
				add(&totals->events[row->metric - report->question->metrics.at],
				    amount, row->estimate);
		}
	}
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
