/* prog profile */
#include "profile/profile.h"

#include <sys/param.h>

#include "base/clock.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"
#include "profile/choice.h"
#include "profile/output.h"

struct args {
	uint64_t duration, interval;
	struct selection progs;
	struct metric_names metrics;
	int method, by;
	const char *func;
	bool hist, strict;
	double duty, budget;
	char *const *command;
};

static int print_period(struct profile *profile, struct report_printer *printer, struct error *err)
{
	cleanup(report_done) struct report report = {};
	int ret = profile_read(profile, &report, err);

	report_name_owners(&report, &printer->owners);
	vec_each(prog, &report.progs)
		if (!prog->owner)
			ownerships_warn(&printer->owners);
	return ret ?: report_print(printer, &report, err);
}

/* Prints a report after each interval, and one at the end. */
static int measure(struct profile *profile, const struct args *args, struct watch *watch,
		   struct report_printer *printer, struct error *err)
{
	struct waiter waiter = watch_waiter(watch);
	int ret = profile_start(profile, err);
	uint64_t end = args->duration ? now_ns() + args->duration : NEVER;
	uint64_t next = args->interval ? now_ns() + args->interval : NEVER;

	if (!ret && args->command)
		ret = watch_spawn(watch, args->command, printer->out->json, err);
	while (!ret && (ret = profile_run_until(profile, MIN(end, next), &waiter, err)) > 0 &&
	       args->interval && now_ns() < end) {
		next += (1 + (now_ns() - next) / args->interval) * args->interval;
		ret = print_period(profile, printer, err);
	}
	if (ret < 0)
		return ret;
	return profile_stop(profile, err) ?: print_period(profile, printer, err);
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(watch_close) struct watch watch = WATCH_INIT;
	cleanup(report_printer_done) struct report_printer printer = { .out = ctx->out,
								       .periodic = args->interval };
	cleanup(metrics_done) struct metrics metrics = {};
	cleanup(profile_freep) struct profile *profile = NULL;
	struct profile_opts opts = {
		.selectors = args->progs.selectors.at,
		.n_selectors = args->progs.selectors.len,
		.all = args->progs.all,
		.lenient = args->progs.all,
		.metrics = &metrics,
		.method = args->method > 1 ? method_names[args->method - 1] : NULL,
		.func = args->func,
		.hist = args->hist,
		.by = args->by,
		.duty = args->duty,
		.budget = args->budget,
		.thorough = true,
		.interval = args->interval,
	};
	int ret;

	raise_file_limit();
	if (args->interval)
		out_start_lines(ctx->out);
	ret = check_duty_and_budget(args->duty, args->budget, ctx->err);
	ret = ret ?: metrics_parse(&metrics, args->metrics.at, args->metrics.len, ctx->err);
	ret = ret ?: profile_new(&profile, &opts, ctx->err);
	ret = ret ?: ownerships_update(&printer.owners, ctx->err);
	ret = ret ?: watch_open(&watch, ctx->err);
	ret = ret ?: measure(profile, args, &watch, &printer, ctx->err);
	if (ret || watch.status)
		return ret ?: watch.status;
	if (args->strict && printer.incomplete) {
		log_warning("'strict' was given, and part of what was asked could not be measured");
		return STATUS_FAILED;
	}
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_duration, duration, 0, "stop after this long; otherwise at Ctrl-C"),
	PARAM(NULL, param_progs, progs, REQUIRED | REPEATS, "the programs to measure"),
	PARAM("duration", param_duration, duration, SHORTENS, "the duration, in bpftool's syntax"),
	PARAM(NULL, param_metrics, metrics, REPEATS,
	      "default: time, and cycles and instructions if available"),
	PARAM("method", param_choice, method, 0,
	      "auto picks the cheapest method that can do the job", .choices = method_names),
	PARAM("func", param_word, func, 0, "measure this function of the program"),
	PARAM("hist", param_flag, hist, 0, "show percentiles and a histogram"),
	PARAM("by", param_choice, by, 0, "split the runs by CPU, return value or task",
	      .choices = group_words),
	PARAM("interval", param_duration, interval, 0, "report on each period of this length"),
	PARAM("duty", param_share, duty, 0, "measure only during this percentage of the time"),
	PARAM("budget", param_share, budget, 0, "let measuring cost only this share of one CPU"),
	PARAM("strict", param_flag, strict, 0, "exit with 1 if something could not be measured"),
	PARAM("--", param_command, command, 0, "measure while this runs"),
	{},
};

const struct command cmd_prog_profile = {
	.summary = "Measure what each run of a program costs",
	.details = "The overhead of measuring is measured on an empty program, and subtracted.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.more_help = metrics_help,
	.examples = "bpfgauge prog profile 5 id 42 cycles instructions\n"
		    "bpfgauge prog profile 10 name xdp_firewall time hist by retval\n"
		    "bpfgauge prog profile all time interval 1 duty 5\n"
		    "bpfgauge -j prog profile name trace_open time -- make | jq '.[0].per_run'",
};
