/* prog hotspots */
#include "hotspots/output.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "base/watch.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"

struct args {
	uint64_t duration;
	struct selection progs;
	const char *event, *path, *object;
	struct optional_u32 hz;
	int by, format;
	char *const *command;
};

/* In the order of enum hot_by, and of the formats. */
static const char *const rankings[] = { "line", "func", "helper", "prog", "insn", NULL };
static const char *const format_names[] = { "folded", "svg", "pprof", NULL };

static const struct format {
	const char *ending;
	call_tree_writer write;
} formats[] = { { ".folded", call_tree_write_folded },
		{ ".svg", call_tree_write_svg },
		{ ".pb.gz", call_tree_write_pprof } };

/* Leaves *FORMAT NULL if there is to be only the table. */
static int choose_format(const struct args *args, bool to_stdout, const struct format **format,
			 const struct context *ctx)
{
	*format = args->format ? &formats[args->format - 1] : NULL;
	for (size_t i = 0; !*format && args->path && i < ARRAY_SIZE(formats); i++)
		if (ends_with(args->path, formats[i].ending))
			*format = &formats[i];
	if (args->path && !*format)
		return fail_usage(
			ctx->err,
			"'file' needs a 'format', or a name that ends in .folded, .svg or .pb.gz");
	if (*format && to_stdout && ctx->out->json)
		return fail_usage(
			ctx->err,
			"with -j, standard output is JSON, so 'format' needs 'file PATH'");
	if (*format && to_stdout && (*format)->write == call_tree_write_pprof &&
	    isatty(STDOUT_FILENO))
		return fail_usage(ctx->err,
				  "pprof's format is not text, so it needs 'file PATH' or a pipe");
	return 0;
}

static int sample(struct hotspots *hotspots, const struct args *args, struct watch *watch,
		  bool stdout_is_ours, struct error *err)
{
	cleanup(progs_close) struct progs progs = {};
	int ret = args->hz.given ? sampling_check_frequency(args->hz.value, err) : 0;
	uint64_t end;

	raise_file_limit();
	if (!ret && args->object)
		ret = object_source_open(&hotspots->inlined.source, args->object, err);
	vec_each(selector, &args->progs.selectors)
		ret = ret ?: progs_add(&progs, selector, err);
	if (!ret)
		ret = hotspots_start(hotspots, args->progs.all ? NULL : &progs, args->event,
				     args->hz.value, err);
	progs_close(&progs);
	ret = explain_sampling_privilege(err, ret);
	ret = ret ?: watch_open(watch, err);
	if (!ret && args->command)
		ret = watch_spawn(watch, args->command, stdout_is_ours, err);
	if (ret)
		return ret;
	end = args->duration ? hotspots->began + args->duration : NEVER;
	while (!ret &&
	       watch_readable(watch, hotspots->session.epoll,
			      MIN(end, hotspots_next_drain(hotspots))) &&
	       now_ns() < end)
		ret = hotspots_drain(hotspots, err);
	return ret ?: hotspots_stop(hotspots, err);
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(watch_close) struct watch watch = WATCH_INIT;
	cleanup(hotspots_close) struct hotspots hotspots = HOTSPOTS_INIT;
	cleanup(ownerships_done) struct ownerships owners = {};
	cleanup(new_file_close) struct new_file file = {};
	enum hot_by by = args->by ? args->by - 1 : HOT_BY_LINE;
	bool to_stdout = !args->path || streq(args->path, "-");
	auto_free char *caveat = NULL;
	const struct format *format;
	int ret = choose_format(args, to_stdout, &format, ctx);

	if (!ret && !to_stdout)
		ret = new_file_open(&file, args->path, 0666, ctx->err);
	if (!ret)
		ret = sample(&hotspots, args, &watch, ctx->out->json || (format && to_stdout),
			     ctx->err);
	if (!ret && (!format || !to_stdout))
		ret = ownerships_update(&owners, ctx->err);
	if (ret)
		return ret;
	if (owners.found_at)
		ownerships_warn(&owners);
	if (format)
		hotspots_write(&hotspots, format->write == call_tree_write_pprof ? HOT_BY_LINE : by,
			       format->write, file.stream ?: ctx->out->writer.file);
	if (file.stream && (ret = new_file_commit(&file, ctx->err)))
		return ret;
	if (!format || !to_stdout)
		out_hotspots(ctx->out, &hotspots, &owners, by);
	else if (hotspots.session.lost || hotspots.unresolved)
		log_warning("%llu samples were lost, and %llu unresolved",
			    (unsigned long long)hotspots.session.lost,
			    (unsigned long long)hotspots.unresolved);
	caveat = hotspots_caveat(&hotspots);
	if (caveat)
		log_warning("%s", caveat);
	return watch.status;
}

static const struct param params[] = {
	PARAM(NULL, param_duration, duration, 0, "stop after this long; otherwise at Ctrl-C"),
	PARAM(NULL, param_progs, progs, REQUIRED | REPEATS,
	      "the programs to sample, with their tail call targets"),
	PARAM("duration", param_duration, duration, 0, "another way to give the duration"),
	PARAM("event", param_event, event, 0, "default: cycles, or with no PMU cpu-clock"),
	PARAM("freq", param_u32, hz, 0, "samples per second on each CPU (default: 997)",
	      .syntax = "HZ"),
	PARAM("by", param_choice, by, 0, "what to rank (default: line)", .choices = rankings),
	PARAM("format", param_choice, format, 0, "stacks, a flame graph, or a profile for pprof",
	      .choices = format_names),
	PARAM("file", param_path, path, 0, "write that format here, and print the table too",
	      .syntax = "PATH"),
	PARAM("object", param_path, object, 0, "the compiled object, to show inlined functions",
	      .syntax = "PATH"),
	PARAM("--", param_command, command, 0, "sample while this runs"),
	{},
};

const struct command cmd_prog_hotspots = {
	.summary = "Find the lines on which programs spend their time",
	.details = "This command uses sampling, so it needs neither fentry nor a PMU.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog hotspots 10 name xdp_firewall\n"
		    "bpfgauge prog hotspots 10 name xdp_firewall by helper\n"
		    "bpfgauge prog hotspots 30 all format svg file flame.svg",
};
