#include "profile/output.h"

#include <math.h>

#include "profile/output_forms.h"

/* In percent of one CPU. */
#define EXPENSIVE_MEASURING 10

/* In seconds. A profile that is shorter costs little in all, whatever its share. */
#define SHORT_PROFILE 0.05

static bool has_wide_range(const struct report *report)
{
	vec_each(prog, &report->progs)
		vec_each(group, &prog->groups)
			vec_each(row, &group->rows)
				if (report_range_is_wide(row))
					return true;
	return false;
}

static bool is_new_note(const struct report_printer *printer, const struct report_prog *prog)
{
	return prog->note && !ids_contain(&printer->warned, prog->id);
}

/* Programs that have the same note get one warning. */
static void warn_of_notes(struct report_printer *printer, const struct report *report)
{
	vec_each(first, &report->progs) {
		char names[512] = "";

		if (!is_new_note(printer, first))
			continue;
		vec_each(prog, &report->progs) {
			auto_free char *name = NULL;

			if (!is_new_note(printer, prog) || !streq(prog->note, first->note))
				continue;
			name = xasprintf("%s (id %u)", prog->name, prog->id);
			TEXT_LIST(names, name);
			*vec_add(&printer->warned) = prog->id;
		}
		log_warning("%s: %s", names, first->note);
	}
}

int report_print(struct report_printer *printer, const struct report *report, struct error *err)
{
	struct out *out = printer->out;
	int ret;

	if (out->json)
		report_print_json(out, report, printer->periodic);
	else if (printer->periodic)
		report_print_rows(out, report, !printer->started);
	else if (report->progs.len > 1 || groups_by_task(report->by))
		report_print_table(out, report);
	else
		report_print_blocks(out, report);
	if (!printer->explained_range && has_wide_range(report)) {
		out_text(
			out,
			"  a..b is a range: between runs the measuring code leaves the caches, so part of b is its cost\n");
		printer->explained_range = true;
	}
	if ((!printer->periodic || !printer->started) && !isnan(report->measuring_cpu_percent))
		out_text(out, "  measuring cost about %.1f%% of a CPU\n",
			 report->measuring_cpu_percent);
	printer->started = true;
	printer->incomplete |= report->incomplete;
	ret = out_end_line(out, err);
	warn_of_notes(printer, report);
	if (report->measuring_cpu_percent > EXPENSIVE_MEASURING &&
	    report->elapsed > SHORT_PROFILE && !report->has_budget && !printer->suggested_budget) {
		log_note(
			"Hint: measuring cost about %.0f%% of a CPU; 'budget 1' would hold it to 1%%",
			report->measuring_cpu_percent);
		printer->suggested_budget = true;
	}
	return ret;
}

void report_printer_done(struct report_printer *printer)
{
	ownerships_done(&printer->owners);
	vec_done(&printer->warned);
}
