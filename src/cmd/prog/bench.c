/* prog bench */
#include "bench/output.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/params.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/input.h"
#include "cmd/selectors.h"
#include "cmd/setup.h"

#define USUAL_LIMIT (8 * SECOND)
#define USUAL_LIMIT_WITH_COMMAND (30 * SECOND)

struct args {
	struct bench_target_spec first, second;
	struct input_args input;
	const char *save, *baseline;
	struct setup_args setup;
	struct percentage gate;
	bool strict;
	uint64_t limit;
};

static bool starts_target(const char *word)
{
	return streq(word, "file") || param_prog.starts(word);
}

static int parse_target(struct parser *parser, const struct param *param, void *field)
{
	struct bench_target_spec *spec = field;

	if (!parser_take(parser, "file"))
		return parser_selector(parser, &prog_kind, &spec->prog);
	return parser_path_and_name(parser, "a program's name", &spec->path, &spec->name);
}

static const struct param_type param_target = {
	.syntax = "TARGET",
	.grammar = "TARGET := PROG | file PATH [name NAME]\n" PROG_GRAMMAR,
	.starts = starts_target,
	.parse = parse_target,
};

static int apply_gate(const struct change *change, double percent)
{
	if (change_exceeds(change, percent)) {
		log_warning("the slowdown is beyond the gate of %g%%, and beyond the noise",
			    percent);
		return STATUS_DIFFERENT;
	}
	if (change->percent > percent && change->ns <= MIN_CHANGE_NS)
		log_warning(
			"the gate is passed only because a change of less than %g ns counts as none",
			MIN_CHANGE_NS);
	else if (change->verdict != VERDICT_FASTER &&
		 !(change->percent + change->percent_error <= percent))
		log_warning(
			"the gate is passed only because the result is inconclusive; a longer 'duration' may decide");
	return 0;
}

static int exit_status(const struct args *args, const struct change *change)
{
	if (args->strict && change->verdict == VERDICT_INCONCLUSIVE) {
		log_warning(
			"the result is inconclusive, which 'strict' makes a failure; a longer 'duration' or a quieter machine may decide");
		return STATUS_FAILED;
	}
	return args->gate.given ? apply_gate(change, args->gate.percent) : 0;
}

static size_t count_targets(const struct args *args)
{
	return args->second.path || args->second.prog.by ? 2 : 1;
}

static double resolution_of(const struct args *args)
{
	return args->gate.given ? fmin(args->gate.percent / 100, DEFAULT_RESOLUTION) :
				  DEFAULT_RESOLUTION;
}

static int bench_test_runs(const struct args *args, const struct object_setup *setup,
			   const struct context *ctx)
{
	cleanup(bench_close) struct bench bench = BENCH_INIT;
	cleanup(new_file_close) struct new_file saved = {};
	cleanup(baseline_done) struct baseline saved_baseline = {};
	cleanup(baseline_done) struct baseline now = {};
	struct error *err = ctx->err;
	int ret;

	bench.count = count_targets(args);
	bench.results[0].target.spec = &args->first;
	bench.results[1].target.spec = &args->second;
	bench.resolution = resolution_of(args);
	bench.setup = setup;
	ret = args->baseline ? baseline_read(&saved_baseline, args->baseline, err) : 0;
	if (!ret && args->save)
		ret = new_file_open(&saved, args->save, 0666, err);
	ret = ret ?: packets_read(&bench.packets, &args->input.source, args->input.context, err);
	ret = ret ?: bench_open(&bench, err);
	ret = ret ?: bench_check(&bench, err);
	ret = ret ?: bench_dry_run(&bench, err);
	ret = ret ?: bench_time(&bench, args->limit ?: USUAL_LIMIT, err);
	if (ret)
		return ret;
	bench_count_instructions(&bench);
	baseline_of(&now, &bench);
	if (args->baseline)
		bench.change = change_since(&saved_baseline.timing, &now.timing, bench.resolution);
	if (args->save)
		baseline_write(&now, saved.stream);
	if (args->save && (ret = new_file_commit(&saved, err)))
		return ret;
	out_bench(ctx->out, &bench, args->baseline ? &saved_baseline : NULL);
	return exit_status(args, &bench.change);
}

static int bench_command(const struct args *args, const struct object_setup *setup,
			 const struct context *ctx)
{
	cleanup(workload_close) struct workload workload = WORKLOAD_INIT;
	int ret;

	workload.count = count_targets(args);
	workload.specs[0] = &args->first;
	workload.specs[1] = &args->second;
	workload.resolution = resolution_of(args);
	workload.setup = setup;
	workload.command = args->input.command;
	ret = workload_measure(&workload, args->limit ?: USUAL_LIMIT_WITH_COMMAND, ctx->err);
	if (ret)
		return ret;
	out_workload(ctx->out, &workload);
	return exit_status(args, &workload.slowdowns.change);
}

static int check_usage(const struct args *args, struct error *err)
{
	if (setup_is_given(&args->setup) && !args->first.path && !args->second.path)
		return fail_usage(
			err,
			"'type', 'var', 'restore' and 'maps' set up an object file, and never a loaded program's maps");
	if (args->input.command && (!args->first.path || args->second.prog.by))
		return hint(
			err,
			fail_usage(
				err,
				"a command needs object files, since their programs are attached and detached"),
			"for programs that are loaded, use 'prog impact -- COMMAND'");
	if (args->input.command && (args->save || args->baseline))
		return hint(
			err,
			fail_usage(err,
				   "a baseline holds the time of test runs, and not of a command"),
			"compare two objects with 'vs'");
	if (args->baseline && count_targets(args) == 2)
		return fail_usage(err, "compare with 'vs' or with 'baseline', not with both");
	if (args->gate.given && !args->baseline && count_targets(args) == 1)
		return fail_usage(err, "'gate' needs something to compare with: 'vs'%s",
				  args->input.command ? "" : " or 'baseline'");
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(map_sources_close) struct map_sources sources = {};
	struct object_setup setup;
	int ret = check_usage(args, ctx->err) ?: input_check_usage(&args->input, ctx->err);

	ret = ret ?: setup_from_args(&setup, &sources, &args->setup, ctx->err);
	if (ret)
		return ret;
	return args->input.command ? bench_command(args, &setup, ctx) :
				     bench_test_runs(args, &setup, ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_target, first, REQUIRED, "the program"),
	PARAM("vs", param_target, second, 0, "a second program, to compare with the first"),
	PACKET_PARAMS,
	SETUP_PARAMS,
	PARAM("save", param_path, save, 0, "save the last target's result as a baseline"),
	PARAM("baseline", param_path, baseline, 0, "compare with a result from 'save'"),
	PARAM("gate", param_percentage, gate, 0, "exit with 3 if it is this much slower"),
	PARAM("strict", param_flag, strict, 0, "exit with 1 if the verdict is inconclusive"),
	PARAM("duration", param_duration, limit, 0, "the time limit (8 s, or 30 s with a command)"),
	PARAM("--", param_command, input.command, 0, "attach the objects, and time this command"),
	{},
};

const struct command cmd_prog_bench = {
	.summary = "Time a program on packets or under a command, or compare two",
	.details =
		"A loaded program reads and changes its live maps. A program from an object file\n"
		"gets new maps of its own. A command is run many times, with and without the\n"
		"objects attached.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog bench file old.o vs file new.o pcap traffic.pcap gate 5\n"
		    "bpfgauge prog bench file fw.o data_in packet.bin restore rules rules.jsonl\n"
		    "bpfgauge prog bench file agent.o -- find /usr -name none",
};
