/* prog count */
#include "count/output.h"

#include "cmd/commands.h"
#include "cmd/costs.h"
#include "cmd/input.h"

struct args {
	struct cost_args costs;
	struct setup_args setup;
	struct input_args input;
};

static const char *const formats[] = { "lcov", "folded", "svg", "pprof", NULL };

static int write_format(const struct count *count, const char *format, enum cost_by by,
			const struct context *ctx)
{
	const struct counted_object *object = &count->sides[0].object;

	if (!streq(format, "lcov")) {
		costs_write_tree(&count->costs, by, count_names.unit, NULL,
				 call_tree_writer_named(format), ctx->out->writer.file);
		return 0;
	}
	if (object->programs.len && !object->programs.at[0]->code.lines.len)
		return hint(ctx->err,
			    fail(ctx->err, -ENODATA, "%s has no source lines to give coverage for",
				 count->specs[0].path),
			    "compile it with clang -g");
	count_write_lcov(count, ctx->out->writer.file);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const char *format = args->costs.format ? formats[args->costs.format - 1] : NULL;
	enum cost_by by = args->costs.by ? args->costs.by - 1 : COST_BY_LINE;
	cleanup(map_sources_close) struct map_sources sources = {};
	struct object_setup setup;
	cleanup(count_close) struct count count = {
		.specs = { args->costs.objects[0], args->costs.objects[1] },
		.setup = &setup,
		.command = args->input.command,
		.costs.count = cost_args_count(&args->costs),
	};
	struct error *err = ctx->err;
	int ret =
		cost_args_check(&args->costs, format, ctx) ?: input_check_usage(&args->input, err);

	ret = ret ?: setup_from_args(&setup, &sources, &args->setup, err);
	ret = ret ?: packets_read(&count.packets, &args->input.source, args->input.context, err);
	ret = ret ?: count_run(&count, err);
	if (ret)
		return ret;
	packets_warn(&count.packets);
	costs_read_sources(&count.costs);
	if (format)
		return count_check_whole(&count, err) ?: write_format(&count, format, by, ctx);
	if (count.costs.count == 2)
		costs_compare(&count.costs);
	out_count(ctx->out, &count, by);
	return count_check_whole(&count, err) ?:
		       costs_apply_gate(&count.costs, &args->costs, count_names.unit, err);
}

static const struct param params[] = {
	OBJECT_PARAMS,
	PACKET_PARAMS,
	SETUP_PARAMS,
	PARAM("by", param_choice, costs.by, 0, "what to rank (default: line)",
	      .choices = cost_rankings),
	PARAM("format", param_choice, costs.format, 0,
	      "coverage, stacks, a flame graph, or a profile for pprof", .choices = formats),
	PARAM("gate", param_percentage, costs.gate, 0,
	      "exit with 3 if a program runs this many more instructions"),
	PARAM("--", param_command, input.command, 0,
	      "attach the object, and count while this runs"),
	{},
};

const struct command cmd_prog_count = {
	.summary = "Count exactly the instructions that a program runs, by line",
	.details = "This command needs neither fentry nor a PMU, and its counts have no noise. An\n"
		   "instruction is not a nanosecond: 'prog bench' measures time.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog count file fw.o pcap traffic.pcap\n"
		    "bpfgauge prog count file old.o vs file new.o pcap traffic.pcap gate 1\n"
		    "bpfgauge prog count file agent.o format lcov -- ./tests.sh",
};
