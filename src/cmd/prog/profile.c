/* prog profile */
#include "profile/output.h"

#include "base/cleanup.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"
#include "profile/schedule.h"

struct args {
	uint64_t duration, interval;
	struct prog_selection progs;
	struct metric_names metrics;
	int method, by;
	const char *func;
	bool hist, strict;
	double duty;
	char *const *command;
};

struct printer {
	struct out *out;
	bool periodic, started, incomplete;
	struct ids warned;
};

static void printer_done(struct printer *printer)
{
	vec_done(&printer->warned);
}

static void warn_once(struct printer *printer, const struct report *report)
{
	vec_each(section, &report->sections) {
		const struct prog *prog = section->target->prog;
		auto_free char *note = report_note(report, section->target);

		if (!note || ids_hold(&printer->warned, prog->info.id))
			continue;
		*vec_add(&printer->warned) = prog->info.id;
		log_warning("%s (id %u): %s", prog->name, prog->info.id, note);
	}
}

static int print(const struct report *report, void *context, struct error *err)
{
	struct printer *printer = context;
	struct out *out = printer->out;
	int ret;

	if (out->json)
		out_profile_json(out, report, printer->periodic);
	else if (printer->periodic)
		out_profile_rows(out, report, !printer->started);
	else
		out_profile_blocks(out, report);
	printer->started = true;
	printer->incomplete |= !report_complete(report);
	ret = out_end_line(out, err);
	warn_once(printer, report);
	return ret;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(watch_close) struct watch watch = WATCH_INIT;
	cleanup(printer_done) struct printer printer = { .out = ctx->out,
							 .periodic = args->interval };
	cleanup(question_close) struct question question = {
		.method = args->method ? args->method - 1 : METHOD_AUTO,
		.func = args->func,
		.hist = args->hist,
		.by = args->by,
		.duty = args->duty ?: 1,
	};
	cleanup(profile_close) struct profile profile = {};
	struct schedule schedule = {
		.duration = args->duration,
		.interval = args->interval,
		.command = args->command,
		.command_to_stderr = ctx->out->json,
		.deliver = print,
		.context = &printer,
	};
	int ret;

	raise_file_limit();
	if (args->interval)
		out_start_lines(ctx->out);
	ret = question_open(&question, &args->progs, &args->metrics, ctx->err);
	ret = ret ?: profile_open(&profile, &question, ctx->err);
	ret = ret ?: watch_open(&watch, ctx->err);
	ret = ret ?: schedule_run(&schedule, &profile, &watch, ctx->err);
	if (ret || watch.status)
		return ret ?: watch.status;
	if (args->strict && printer.incomplete) {
		log_warning("'strict' was given, and part of what was asked could not be measured");
		return STATUS_FAILED;
	}
	return 0;
}

/* In the order of their enums. */
static const char *const methods[] = { "auto", "probe", "stats", "sample", NULL };
static const char *const groups[] = { "cpu", "retval", NULL };

static const struct param params[] = {
	PARAM(NULL, param_duration, duration, 0, "stop after this long; otherwise at Ctrl-C"),
	PARAM(NULL, param_progs, progs, REQUIRED | REPEATS, "the programs to measure"),
	PARAM("duration", param_duration, duration, SHORTENS,
	      "the same, in bpftool's place for it"),
	PARAM(NULL, param_metrics, metrics, REPEATS,
	      "default: time, and cycles and instructions if there are"),
	PARAM("method", param_choice, method, 0, "auto takes the lightest that answers",
	      .choices = methods),
	PARAM("func", param_word, func, 0, "measure this function of the program"),
	PARAM("hist", param_flag, hist, 0, "show percentiles and a histogram"),
	PARAM("by", param_choice, by, 0, "split the runs by CPU or by return value",
	      .choices = groups),
	PARAM("interval", param_duration, interval, 0, "report on each period of this length"),
	PARAM("duty", param_duty, duty, 0, "measure only this share of the time"),
	PARAM("strict", param_flag, strict, 0, "exit with 1 if something could not be measured"),
	PARAM("--", param_command, command, 0, "measure while this runs"),
	{},
};

const struct command cmd_prog_profile = {
	.summary = "Measure what each run of a program costs",
	.details = "The overhead of measuring is found on an empty program, and subtracted.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.more_help = metrics_help,
	.examples = "bpfgauge prog profile 5 id 42 cycles instructions\n"
		    "bpfgauge prog profile 10 name xdp_firewall time hist by retval\n"
		    "bpfgauge prog profile all time interval 1 duty 5\n"
		    "bpfgauge -j prog profile name trace_open time -- make | jq '.[0].per_run'",
};
