/* record */
#include "record/output.h"

#include "base/number.h"
#include "base/text.h"
#include "cli/params.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"
#include "perf/sampling.h"

/* The operands of -e and --filter, in their order. */
struct requests {
	struct request {
		const char *text;
		bool is_filter;
	} *at;
	size_t len, cap;
};

struct args {
	struct requests requests;
	bool whole_machine, call_chains, branches;
	struct optional_u32 pid, hz, period;
	const char *path;
	struct strings clang_flags;
	char *const *command;
};

static int parse_source(struct parser *parser, const struct param *param, void *field)
{
	parser_offer_files(parser);
	return param_event.parse(parser, param, &vec_add((struct requests *)field)->text);
}

static const struct param_type param_source = {
	.syntax = "{FILE[/TERM,.../] | EVENT}",
	.grammar = "TERM := map:NAME.value[INDICES]=WORD | map:NAME.event[INDICES]=EVENT\n"
		   "      | var:NAME=WORD\n"
		   "INDICES := nothing or [all] for every slot, or such as [0,3...5]",
	.parse = parse_source,
	.release = vec_done,
};

static int parse_filter(struct parser *parser, const struct param *param, void *field)
{
	struct requests *requests = field;
	const struct request *last = requests->len ? &requests->at[requests->len - 1] : NULL;

	if (!last || (!last->is_filter && file_spec_path_length(last->text)))
		return fail_usage(parser->err, "--filter follows the -e EVENT that it is for");
	*vec_add(requests) = (struct request){ .is_filter = true };
	return parser_word(parser, "an expression", &requests->at[requests->len - 1].text);
}

static const struct param_type param_filter = {
	.syntax = "EXPR",
	.grammar = "EXPR := FIELD OP NUMBER, joined by \",\" (and) and \"||\" (or)",
	.parse = parse_filter,
};

static int parse_clang_flags(struct parser *parser, const struct param *param, void *field)
{
	const char *flags;

	return parser_word(parser, "clang's flags", &flags) ?:
							      split_words(flags, field, parser->err);
}

static void release_clang_flags(void *field)
{
	strings_done(field);
}

static const struct param_type param_clang_flags = { .syntax = "FLAGS",
						     .parse = parse_clang_flags,
						     .release = release_clang_flags };

static int check(const struct args *args, struct error *err)
{
	if (args->whole_machine && args->pid.given)
		return fail_usage(err, "-a and --pid contradict each other");
	if (args->hz.given && args->period.given)
		return fail_usage(err, "-F and -c contradict each other");
	if (args->period.given && !args->period.value)
		return fail_usage(err, "the period must be above 0");
	if (args->pid.given && (pid_t)args->pid.value <= 0)
		return fail_usage(err, "%u is not a valid process id", args->pid.value);
	return args->hz.given ? sampling_check_frequency(args->hz.value, err) : 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(recording_close) struct recording recording;
	int ret = check(args, ctx->err);

	recording_init(&recording);
	recording.listener = out_record_listener(ctx->out);
	recording.file_options = (struct file_options){ .clang_flags = args->clang_flags,
							.no_mount = ctx->options->no_mount,
							.relaxed_maps = ctx->options->map_compat };
	recording.sampling = (struct sampling_opts){ .hz = args->hz.value,
						     .period = args->period.value,
						     .call_chains = args->call_chains,
						     .branches = args->branches };
	recording.whole_machine = args->whole_machine;
	recording.pid = (pid_t)args->pid.value;
	recording.command = args->command;
	recording.path = args->path;
	recording.stdout_is_ours = ctx->out->json;
	vec_each(request, &args->requests)
		if (!ret)
			ret = request->is_filter ?
				      recording_filter(&recording, request->text, ctx->err) :
				      recording_add(&recording, request->text, ctx->err);
	ret = ret ?: explain_privilege(ctx->err, recording_run(&recording, ctx->err));
	if (ret)
		return ret;
	out_record_summary(ctx->out, &recording);
	ret = out_flush(ctx->out, ctx->err) ?: recording_end(&recording, ctx->err);
	return ret ?: recording.watch.status;
}

static const struct param params[] = {
	PARAM("-e", param_source, requests, REPEATS,
	      "a .c or .o file to run, or an event to sample", .alias = "--event"),
	PARAM("--filter", param_filter, requests, REPEATS,
	      "keep only matching samples of the preceding event"),
	PARAM("-a", param_flag, whole_machine, 0, "sample the whole machine",
	      .alias = "--all-cpus"),
	PARAM("--pid", param_u32, pid, 0, "sample this process", .syntax = "PID", .alias = "-p"),
	PARAM("-F", param_u32, hz, 0, "samples per second (default: 997)", .syntax = "HZ",
	      .alias = "--freq"),
	PARAM("-c", param_u32, period, 0, "take one sample per this many events",
	      .syntax = "PERIOD", .alias = "--count"),
	PARAM("-g", param_flag, call_chains, 0, "record call chains, for -j and -o"),
	PARAM("-b", param_flag, branches, 0, "show the hottest branches", .alias = "--branch-any"),
	PARAM("-o", param_path, path, 0, "write a perf.data", .alias = "--output"),
	PARAM("--clang-opt", param_clang_flags, clang_flags, REPEATS, "more flags for clang"),
	PARAM("--", param_command, command, 0, "record until this ends; the -- may be left out"),
	{},
};

const struct command cmd_record = {
	.summary = "Run a BPF source file, or sample events, around a command",
	.details = "A file's programs see the whole machine. Sampled events follow COMMAND. Host\n"
		   "hooks run with your privileges. Options such as -j go before 'record'.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.takes_flags = true,
	.run = run,
	.examples =
		"bpfgauge record -e ./count.c echo hello\n"
		"bpfgauge record -e './slow.c/var:limit=100,map:wanted.value[0,3...5]=1/' make\n"
		"bpfgauge record -e page-faults -c 1 --filter 'addr >= 0x10000' ./server\n"
		"bpfgauge record -a -g -o perf.data sleep 5",
};
