#include "impact/output.h"

#include <math.h>

#include "base/search.h"
#include "print/table.h"

/* In percent. A row below this would print as zero. */
#define SMALLEST_SHOWN 0.005

/* The sum of the programs that one row stands for. */
struct row {
	struct prog_share sum;
	double total;
};

struct rows {
	struct row *at;
	size_t len, cap;
};

static bool share_a_row(const struct prog_share *a, const struct prog_share *b, enum impact_by by)
{
	bool same_unit = streq_or_null(a->whose->unit, b->whose->unit);

	if (by == IMPACT_BY_HOOK)
		return streq_or_null(a->whose->hook, b->whose->hook);
	if (by == IMPACT_BY_OWNER)
		return same_unit && streq_or_null(a->whose->owner, b->whose->owner);
	return by == IMPACT_BY_UNIT && same_unit;
}

static int largest_first(const void *a, const void *b)
{
	return by_double(&((const struct row *)b)->total, &((const struct row *)a)->total);
}

static void make_rows(struct rows *rows, const struct impact *impact, enum impact_by by)
{
	vec_each(share, &impact->shares) {
		struct row *found = NULL;

		vec_each(row, rows)
			if (share_a_row(&row->sum, share, by))
				found = row;
		if (!found) {
			found = vec_add(rows);
			found->sum = (struct prog_share){ .id = share->id,
							  .name = share->name,
							  .whose = share->whose };
		}
		found->sum.by_statistics |= share->by_statistics;
		for (size_t kind = 0; kind < N_HOOK_KINDS; kind++) {
			found->sum.time[kind] += share->time[kind];
			found->total += share->time[kind];
		}
	}
	vec_sort(rows, largest_first);
}

static bool has_enough_samples(const struct impact *impact)
{
	return impact->samples.samples >= ENOUGH_SAMPLES;
}

static double percent_of(const struct impact *impact, double time)
{
	return has_enough_samples(impact) ? 100 * time / impact->whole : NAN;
}

/* Returns how many rows it left out. */
static size_t print_rows(struct out *out, const struct impact *impact, enum impact_by by)
{
	enum {
		TOTAL,
		PROGRAM,
		HOOKS,
		MARK,
		ID,
		NAME,
		OWNER,
		UNIT,
		HOOK,
		BY_STATISTICS
	};
	bool progs = by == IMPACT_BY_PROG, owners = by <= IMPACT_BY_OWNER,
	     units = by != IMPACT_BY_HOOK;
	bool hooks = progs || by == IMPACT_BY_HOOK;
	struct column columns[] = {
		[TOTAL] = { .heading = "total", .key = "percent" },
		[PROGRAM] = { .heading = "programs", .key = "program_percent" },
		[HOOKS] = { .heading = "hooks", .key = "hook_percent" },
		[MARK] = { .heading = "" },
		[ID] = { .heading = progs ? "id" : NULL,
			 .key = progs ? "prog_id" : NULL,
			 .right = true },
		[NAME] = { .heading = progs ? "program" : NULL, .key = progs ? "prog_name" : NULL },
		[OWNER] = { .heading = owners ? "owner" : NULL, .key = owners ? "owner" : NULL },
		[UNIT] = { .heading = units && !progs ? "unit" : NULL,
			   .key = units ? "unit" : NULL },
		[HOOK] = { .heading = hooks ? "hook" : NULL, .key = hooks ? "hook" : NULL },
		[BY_STATISTICS] = { .key = "by_statistics" },
	};
	cleanup(table_done) struct table table;
	auto_vec struct rows rows = {};
	bool marked = false;

	for (size_t i = TOTAL; i <= HOOKS; i++)
		columns[i] = (struct column){ .heading = columns[i].heading,
					      .key = columns[i].key,
					      .right = true,
					      .unit = "%",
					      .decimals = 2,
					      .json_decimals = 3 };
	table_init(&table, out, columns, ARRAY_SIZE(columns));
	make_rows(&rows, impact, by);
	vec_each(row, &rows) {
		if (!(percent_of(impact, row->total) >= SMALLEST_SHOWN))
			break;
		table_add_row(&table, 0);
		table_put_number(&table, TOTAL, percent_of(impact, row->total));
		table_put_number(&table, PROGRAM, percent_of(impact, row->sum.time[HOOK_NONE]));
		table_put_number(
			&table, HOOKS,
			fmax(percent_of(impact, row->total - row->sum.time[HOOK_NONE]), 0));
		table_put_text(&table, MARK, row->sum.by_statistics ? "*" : "");
		table_put_number(&table, ID, row->sum.id ? (double)row->sum.id : NAN);
		table_put_text(&table, NAME, row->sum.name);
		table_put_text(&table, OWNER, row->sum.whose->owner);
		table_put_text(&table, UNIT, row->sum.whose->unit);
		table_put_text(&table, HOOK, row->sum.whose->hook);
		table_put_bool(&table, BY_STATISTICS, row->sum.by_statistics);
		marked |= row->sum.by_statistics;
	}
	rows.len -= table.rows.len;
	if (table.rows.len || out->json)
		table_print(&table, "rows");
	if (marked)
		out_text(
			out,
			"* partly from the kernel's statistics, since few samples landed in these programs\n");
	return rows.len;
}

/* Several kinds of hook have one phrase. Sets *TIME to the time that the result stands for. */
static const char *largest_part(const struct prog_share *share, double *time)
{
	const char *largest = hook_kind_phrase(HOOK_NONE);

	*time = 0;
	for (enum hook_kind kind = 0; kind < N_HOOK_KINDS; kind++) {
		double sum = 0;

		for (enum hook_kind other = 0; other < N_HOOK_KINDS; other++)
			sum += streq(hook_kind_phrase(other), hook_kind_phrase(kind)) ?
				       share->time[other] :
				       0;
		if (sum > *time) {
			*time = sum;
			largest = hook_kind_phrase(kind);
		}
	}
	return largest;
}

/* ROWS are by owner. The caller frees the sentence. */
static char *summarise(const struct impact *impact, const struct rows *rows, double total)
{
	const char *whole = impact->samples.follows_command ? "this command's CPU time" : "one CPU";
	double percent = percent_of(impact, total), part;
	int decimals = (percent < 10) + (percent < 1);
	const char *phrase, *owner, *lead;

	if (!has_enough_samples(impact))
		return xasprintf(
			"There are too few samples to tell: %llu, and it takes %d. Measure for longer",
			(unsigned long long)impact->samples.samples, ENOUGH_SAMPLES);
	if (!rows->at || percent < SMALLEST_SHOWN)
		return xasprintf("No BPF time was found %s", impact->samples.follows_command ?
								     "in this command" :
								     "on any CPU");
	phrase = largest_part(&rows->at->sum, &part);
	owner = rows->at->sum.whose->owner;
	lead = 2 * part > total ? "most of it is" : "the largest part is";
	return xasprintf("BPF took at least %.*f%% of %s; %s %s%s %s", decimals, percent, whole,
			 lead, owner ?: "unknown owners'", owner ? "'s" : "", phrase);
}

static const char *caveat_of(const struct impact *impact)
{
	if (impact->cpus.changed)
		return CPUS_CHANGED;
	if (impact->samples.session.lost || impact->samples.session.throttled)
		return "samples were lost or throttled, so the shares are less certain";
	return NULL;
}

/* Half the 95% interval of the total, from the number of samples in it. */
static double error_of(const struct impact *impact, double total)
{
	const struct impact_samples *samples = &impact->samples;
	double each = (double)samples->sample_time, hits = total / each;

	return percent_of(impact, each * sample_count_error(hits));
}

void impact_print(struct out *out, const struct impact *impact, enum impact_by by)
{
	auto_vec struct rows owners = {};
	auto_free char *summary = NULL;
	double total = 0;
	size_t left_out;

	make_rows(&owners, impact, IMPACT_BY_OWNER);
	vec_each(row, &owners)
		total += row->total;
	summary = summarise(impact, &owners, total);
	out_object(out, NULL);
	out_string(out, "of", NULL, impact->samples.follows_command ? "command" : "cpu");
	out_real(out, "percent", NULL, percent_of(impact, total), 3);
	out_bool(out, "lower_bound", NULL, true);
	left_out = print_rows(out, impact, by);
	out_u64(out, "samples",
		impact->samples.samples == 1 ? "Estimated from %llu sample" :
					       "Estimated from %llu samples",
		impact->samples.samples);
	out_real(out, "seconds", " in %.2f s", impact->seconds, 6);
	out_real(out, "percent_error",
		 has_enough_samples(impact) ? ", to within %.1f points" : NULL,
		 error_of(impact, total), 3);
	out_u64(out, "rows_left_out", left_out ? "; idle rows left out: %llu" : NULL, left_out);
	out_string(out, "summary", ".\n%s.\n", summary);
	if (caveat_of(impact))
		out_string(out, "note", NULL, caveat_of(impact));
	out_end(out);
	if (caveat_of(impact))
		log_warning("%s", caveat_of(impact));
}
