/* prog run */
#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "kernel/test_run.h"
#include "print/hexdump.h"

#define INPUT_LIMIT (16 << 20)
#define DEFAULT_OUTPUT_SIZE (32 << 10)

/* The input and output files of one test run buffer: the packet or the context. */
struct buffer_args {
	const char *in, *out;
	struct optional_u32 out_size;
};

struct args {
	struct selector prog;
	struct buffer_args data, context;
	struct optional_u32 repeat;
};

struct run_buffer {
	struct blob in, out;
	struct new_file file;
};

static void buffer_done(struct run_buffer *buffer)
{
	blob_done(&buffer->in);
	blob_done(&buffer->out);
	new_file_close(&buffer->file);
}

static int buffer_open(struct run_buffer *buffer, const struct buffer_args *args, struct error *err)
{
	int ret = args->in ? file_read(args->in, INPUT_LIMIT, &buffer->in, err) : 0;

	if (ret || !args->out)
		return ret;
	buffer->out.size = args->out_size.value ?: DEFAULT_OUTPUT_SIZE;
	if (buffer->out.size > INPUT_LIMIT)
		return fail_usage(err, "an output's size is at most %d bytes", INPUT_LIMIT);
	buffer->out.data = xcalloc(1, buffer->out.size);
	return streq(args->out, "-") ? 0 : new_file_open(&buffer->file, args->out, 0666, err);
}

static int buffer_write_output(struct run_buffer *buffer, const char *key, size_t size,
			       const struct context *ctx)
{
	if (buffer->file.stream) {
		fwrite(buffer->out.data, 1, size, buffer->file.stream);
		return new_file_commit(&buffer->file, ctx->err);
	}
	if (buffer->out.data && size)
		out_hexdump(ctx->out, key, buffer->out.data, size);
	return 0;
}

static int run_and_print(const struct args *args, const struct prog *prog, struct run_buffer *data,
			 struct run_buffer *context, const struct context *ctx)
{
	uint32_t repeat = args->repeat.value;
	LIBBPF_OPTS(bpf_test_run_opts, test, .repeat = (int)repeat,
		    .data_in = data->in.size ? data->in.data : NULL, .data_size_in = data->in.size,
		    .data_out = data->out.data, .data_size_out = data->out.size,
		    .ctx_in = context->in.data, .ctx_size_in = context->in.size,
		    .ctx_out = context->out.data, .ctx_size_out = context->out.size);
	int ret = test_run(prog, &test);

	if (ret)
		return fail_test_run(prog, &test, ret, ctx->err);
	out_object(ctx->out, NULL);
	ret = buffer_write_output(data, "data_out", test.data_size_out, ctx);
	ret = ret ?: buffer_write_output(context, "ctx_out", test.ctx_size_out, ctx);
	if (ret)
		return ret;
	out_u64(ctx->out, "retval", "Return value: %llu, ", test.retval);
	out_u64(ctx->out, "duration",
		repeat > 1 ? "duration (average): %lluns\n" : "duration: %lluns\n", test.duration);
	out_end(ctx->out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(buffer_done) struct run_buffer data = {}, context = {};
	cleanup(prog_close) struct prog prog = PROG_INIT;
	int ret;

	if (streq(args->data.in ?: "", "-") && streq(args->context.in ?: "", "-"))
		return fail_usage(ctx->err, "data_in and ctx_in cannot both be standard input");
	ret = prog_open(&prog, &args->prog, ctx->err);
	ret = ret ?: buffer_open(&data, &args->data, ctx->err);
	ret = ret ?: buffer_open(&context, &args->context, ctx->err);
	return ret ?: run_and_print(args, &prog, &data, &context, ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_prog, prog, REQUIRED, "the program"),
	PARAM("data_in", param_path, data.in, SHORTENS, "the packet; - is standard input"),
	PARAM("data_out", param_path, data.out, SHORTENS,
	      "write the output packet here; - prints it"),
	PARAM("data_size_out", param_u32, data.out_size, SHORTENS,
	      "the output buffer's size in bytes (default: 32768)"),
	PARAM("ctx_in", param_path, context.in, SHORTENS, "the context"),
	PARAM("ctx_out", param_path, context.out, SHORTENS, "write the output context here"),
	PARAM("ctx_size_out", param_u32, context.out_size, SHORTENS,
	      "the output buffer's size in bytes (default: 32768)"),
	PARAM("repeat", param_u32, repeat, SHORTENS, "run it this many times"),
	{},
};

const struct command cmd_prog_run = {
	.summary = "Run a program on a packet or context of yours",
	.details = "The program reads and changes its live maps.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog run name xdp_firewall data_in packet.bin repeat 1000000",
};
