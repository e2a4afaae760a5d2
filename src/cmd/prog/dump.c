/* prog dump xlated, prog dump jited */
#include "base/file.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/listing.h"
#include "cmd/selectors.h"
#include "code/output.h"

struct args {
	struct selector prog;
	const char *path;
	struct code_style style;
	bool visual;
};

static int write_raw(const char *path, const struct program_code *code, bool jited,
		     struct error *err)
{
	cleanup(new_file_close) struct new_file file = {};
	int ret = new_file_open(&file, path, 0600, err);

	if (ret)
		return ret;
	if (jited)
		fwrite(code->image.code.at, 1, code->image.code.len, file.stream);
	else
		fwrite(code->insns.at, sizeof(*code->insns.at), code->insns.len, file.stream);
	return new_file_commit(&file, err);
}

/*
 * KEY is set if several programs are dumped. Each then gets a heading, and KEY names its
 * instructions in JSON.
 */
static int dump(const struct args *args, const struct prog *prog, bool jited, const char *key,
		const struct symbols *symbols, const struct context *ctx)
{
	cleanup(program_code_done) struct program_code code = {};
	int ret = program_code_read(&code, prog, symbols, ctx->err);

	if (!ret && jited && !code.image.funcs.len)
		ret = prog->info.jited_prog_len && !prog->info.ifindex ?
			      fail_hidden_addresses(ctx->err) :
			      fail_not_compiled(prog, ctx->err);
	if (ret || args->path)
		return ret ?: write_raw(args->path, &code, jited, ctx->err);
	if (key) {
		out_object(ctx->out, NULL);
		out_text(ctx->out, "%s", args->visual ? "// " : "");
		show_prog_heading(ctx->out, prog);
		out_text(ctx->out, "\n");
	}
	if (args->visual)
		out_flow_graph(ctx->out, &code, &args->style);
	else if (jited)
		ret = out_jited(ctx->out, key, &code, &args->style, ctx->err);
	else
		out_xlated(ctx->out, key, &code, &args->style);
	if (key && !ret)
		out_end(ctx->out);
	return ret;
}

static int dump_all(const struct args *args, bool jited, const struct context *ctx)
{
	cleanup(symbols_done) struct symbols symbols = { .with_programs = true };
	cleanup(progs_close) struct progs progs = {};
	struct error hidden;
	int ret;

	if (args->visual && ctx->out->json)
		return fail_usage(ctx->err, "'visual' writes for Graphviz, and has no JSON");
	ret = args->path ? prog_open(vec_add(&progs), &args->prog, ctx->err) :
			   progs_add(&progs, &args->prog, ctx->err);
	if (ret)
		return ret;
	if (!args->path)
		symbols_read(&symbols, &hidden);
	if (progs.len == 1)
		return dump(args, progs.at, jited, NULL, &symbols, ctx);
	out_array(ctx->out, NULL);
	vec_each(prog, &progs) {
		out_text(ctx->out, "%s", prog == progs.at ? "" : "\n");
		ret = ret ?: dump(args, prog, jited, "insns", &symbols, ctx);
	}
	if (!ret)
		out_end(ctx->out);
	return ret;
}

static int run_xlated(const void *args, const struct context *ctx)
{
	return dump_all(args, false, ctx);
}

static int run_jited(const void *args, const struct context *ctx)
{
	return dump_all(args, true, ctx);
}

#define SHARED_PARAMS                                                                        \
	PARAM(NULL, param_prog, prog, REQUIRED, "the program"),                              \
		PARAM("file", param_path, path, SHORTENS,                                    \
		      "write the raw bytes to this file instead"),                           \
		PARAM("opcodes", param_flag, style.opcodes, SHORTENS, "show the bytes too"), \
		PARAM("linum", param_flag, style.line_numbers, SHORTENS,                     \
		      "show each line's file and number")

const struct command cmd_prog_dump_xlated = {
	.summary = "Show a program's BPF instructions, as the verifier rewrote them",
	.params =
		(const struct param[]){
			SHARED_PARAMS,
			PARAM("visual", param_flag, visual, SHORTENS,
			      "print the control flow graph, for Graphviz"),
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_xlated,
	.examples = "bpfgauge prog dump xlated name xdp_firewall linum\n"
		    "bpfgauge prog dump xlated id 42 visual | dot -Tsvg >flow.svg",
};

const struct command cmd_prog_dump_jited = {
	.summary = "Show a program's machine code",
	.params = (const struct param[]){ SHARED_PARAMS, {} },
	.args_size = sizeof(struct args),
	.run = run_jited,
	.examples = "bpfgauge prog dump jited name xdp_firewall linum",
};
