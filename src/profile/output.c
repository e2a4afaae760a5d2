#include "profile/output.h"

#include "profile/output_forms.h"

int report_print(struct report_printer *printer, const struct report *report, struct error *err)
{
	struct out *out = printer->out;
	int ret;

	if (out->json)
		report_print_json(out, report, printer->periodic);
	else if (printer->periodic)
		report_print_rows(out, report, !printer->started);
	else
		report_print_blocks(out, report);
	printer->started = true;
	printer->incomplete |= report->incomplete;
	ret = out_end_line(out, err);
	vec_each(prog, &report->progs) {
		if (!prog->note || ids_contain(&printer->warned, prog->id))
			continue;
		*vec_add(&printer->warned) = prog->id;
		log_warning("%s (id %u): %s", prog->name, prog->id, prog->note);
	}
	return ret;
}

void report_printer_done(struct report_printer *printer)
{
	vec_done(&printer->warned);
}
