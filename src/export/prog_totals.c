#include "export/prog_totals.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/search.h"

static struct account *account_of(struct ledger *ledger, uint32_t id, uint32_t type,
				  const char *name)
{
	size_t at = vec_count_up_to(ledger, id);

	if (at && ledger->at[at - 1].id == id)
		return &ledger->at[at - 1];
	vec_add(ledger);
	memmove(ledger->at + at + 1, ledger->at + at, (ledger->len - at - 1) * sizeof(*ledger->at));
	ledger->at[at] = (struct account){ id, type, must(strdup(name)) };
	return &ledger->at[at];
}

static void add(struct total *total, double amount, bool estimate)
{
	if (isnan(amount))
		return;
	total->value += fmax(amount, 0);
	total->known = true;
	total->estimate |= estimate;
}

void ledger_add_census(struct ledger *ledger, const struct census *census)
{
	vec_each(resident, &census->residents) {
		struct account *account =
			account_of(ledger, resident->id, resident->type, resident->name);
		double runs = (double)resident->runs,
		       seconds = (double)resident->observed_ns / SECOND;

		account->disturbed = resident->disturbed;
		account->blind_spots = resident->blind_spots;
		if (isnan(resident->load.cpu_percent) && !account->runs.known)
			continue;
		add(&account->runs, runs, false);
		add(&account->seconds, resident->load.cpu_percent / 100 * seconds,
		    resident->estimate);
		add(&account->observed, seconds, false);
	}
}

void ledger_add_report(struct ledger *ledger, const struct report *report)
{
	vec_each(section, &report->sections) {
		const struct target *target = section->target;
		struct account *account = account_of(ledger, target->prog->info.id,
						     target->prog->info.type, target->prog->name);

		account->disturbed = target->disturbance;
		account->blind_spots = target->blind_spots;
		if (!target->method)
			continue;
		add(&account->runs, target->uncounted ? NAN : (double)section->runs, false);
		add(&account->observed, section->seconds, false);
		vec_each(row, &section->rows) {
			double amount = row->unavailable ? NAN :
					row->estimate	 ? row->figures.value_scaled :
					section->runs ? row->figures.own * (double)section->runs :
							0;

			if (row->metric->is_time)
				add(&account->seconds, amount / SECOND, row->estimate);
			else
				add(&account->events[row->metric - report->question->metrics.at],
				    amount, row->estimate);
		}
	}
}

void ledger_keep(struct ledger *ledger, const struct ids *ids)
{
	size_t kept = 0, next = 0;

	vec_each(account, ledger) {
		while (next < ids->len && ids->at[next] < account->id)
			next++;
		if (next < ids->len && ids->at[next] == account->id)
			ledger->at[kept++] = *account;
		else
			free(account->name);
	}
	ledger->len = kept;
}

void ledger_free(struct ledger *ledger)
{
	ledger_keep(ledger, &(struct ids){});
	vec_free(ledger);
}
