/* prog verify */
#include "verify/output.h"

#include "cmd/commands.h"
#include "cmd/costs.h"

struct args {
	struct cost_args costs;
	struct setup_args setup;
	struct percentage limit;
};

static const char *const formats[] = { "folded", "svg", "pprof", NULL };

/* Here and for the limit only the last object counts, so that a change which mends it passes. */
static int check_accepted(const struct verify *verify, bool reasons_shown, struct error *err)
{
	size_t last = verify->costs.count - 1;

	vec_each(each, &verify->results[last]) {
		const struct verify_result *result = *each;
		int ret;

		if (result->accepted)
			continue;
		ret = fail(err, -EACCES, "%s of %s does not load: %s", result->code.name,
			   verify->specs[last].path, result->reason);
		return result->advice && !reasons_shown ? hint(err, ret, "%s", result->advice) :
							  ret;
	}
	return 0;
}

static int apply_limit(const struct verify *verify, const struct percentage *limit)
{
	int status = 0;

	vec_each(result, &verify->results[verify->costs.count - 1]) {
		if (!limit->given || verify_limit_percent(*result) <= limit->percent)
			continue;
		log_warning("%s takes %.4g%% of the verifier's limit, which is more than %g%%",
			    (*result)->code.name, verify_limit_percent(*result), limit->percent);
		status = STATUS_DIFFERENT;
	}
	return status;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const char *format = args->costs.format ? formats[args->costs.format - 1] : NULL;
	enum cost_by by = args->costs.by ? args->costs.by - 1 :
			  format	 ? COST_BY_LINE :
					   COST_BY_PROG;
	cleanup(map_sources_close) struct map_sources sources = {};
	struct object_setup setup;
	cleanup(verify_close) struct verify verify = {
		.specs = { args->costs.objects[0], args->costs.objects[1] },
		.setup = &setup,
		.counts_visits = by != COST_BY_PROG,
		.costs.count = cost_args_count(&args->costs),
	};
	auto_free char *caveat = NULL;
	struct error *err = ctx->err;
	int ret = cost_args_check(&args->costs, format, ctx);

	ret = ret ?: setup_from_args(&setup, &sources, &args->setup, err);
	ret = ret ?: verify_run(&verify, err);
	if (ret)
		return ret;
	if (verify.counts_visits)
		costs_read_sources(&verify.costs);
	if (verify.costs.count == 2)
		costs_compare(&verify.costs);
	caveat = verify_caveat(&verify);
	if (format)
		costs_write_tree(&verify.costs, by, verify_names.unit, caveat,
				 call_tree_writer_named(format), ctx->out->writer.file);
	else
		out_verify(ctx->out, &verify, by);
	if (caveat)
		log_warning("%s", caveat);
	ret = check_accepted(&verify, !format && !ctx->out->json, err);
	ret = ret ?: costs_apply_gate(&verify.costs, &args->costs, "verified instructions", err);
	return ret < 0 ? ret : apply_limit(&verify, &args->limit) ?: ret;
}

static const struct param params[] = {
	OBJECT_PARAMS,
	SETUP_PARAMS,
	PARAM("by", param_choice, costs.by, 0, "what to rank (default: prog)",
	      .choices = cost_rankings),
	PARAM("format", param_choice, costs.format, 0,
	      "stacks, a flame graph, or a profile for pprof", .choices = formats),
	PARAM("gate", param_percentage, costs.gate, 0,
	      "exit with 3 if the verifier works this much more on a program"),
	PARAM("limit", param_percentage, limit, 0,
	      "exit with 3 above this share of the verifier's limit"),
	{},
};

const struct command cmd_prog_verify = {
	.summary = "Show whether programs pass the verifier, and what work that takes",
	.details = "Each program is loaded and unloaded again. Nothing is attached or pinned.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog verify file fw.o\n"
		    "bpfgauge prog verify file fw.o name xdp_firewall by line\n"
		    "bpfgauge prog verify file old.o vs file new.o gate 10 limit 80",
};
