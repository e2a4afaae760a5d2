/* prog tracelog */
#include <fcntl.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/watch.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "kernel/prog_stream.h"
#include "kernel/tracefs.h"

struct args {
	int stream; /* an enum prog_stream, or 0 */
	struct selector prog;
};

static void put_line(struct out *out, FILE *plain, const char *line)
{
	out_string(out, "", NULL, line);
	if (!out->json)
		text_put_safely(plain, line, "\n\t");
}

static int fail_to_open(int code, struct error *err)
{
	return tracefs_check(err) ?: fail_bpf(err, code, "cannot open the kernel's trace_pipe");
}

static int follow_trace_pipe(const struct context *ctx)
{
	cleanup(watch_close) struct watch watch = WATCH_INIT;
	auto_fclose FILE *log = tracefs_open("trace_pipe");
	auto_free char *line = NULL;
	size_t size;
	int ret;

	if (!log)
		return fail_to_open(-errno, ctx->err);
	fcntl(fileno(log), F_SETFL, O_NONBLOCK);
	ret = watch_open(&watch, ctx->err);
	out_array(ctx->out, NULL);
	/* The kernel may wake a reader only once a buffer is half full. */
	while (!ret && watch_readable(&watch, fileno(log), now_ns() + SECOND / 10)) {
		for (int i = 0; i < 1000 && getline(&line, &size, log) > 0; i++)
			put_line(ctx->out, ctx->out->writer.file, line);
		clearerr(log);
		ret = out_flush(ctx->out, ctx->err);
	}
	if (!ret)
		out_end(ctx->out);
	return ret;
}

static int print_stream(const struct args *args, const struct context *ctx)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	auto_free char *text = NULL, *line = NULL;
	size_t text_size;
	auto_fclose FILE *stream = must(open_memstream(&text, &text_size));
	int ret = prog_open(&prog, &args->prog, ctx->err) ?:
			  prog_stream_read(&prog, args->stream, stream, ctx->err);

	if (ret)
		return ret;
	fflush(stream);
	out_array(ctx->out, NULL);
	for (size_t at = 0, length; at < text_size; at += length ?: 1) {
		length = strcspn(text + at, "\n");
		length += text[at + length] == '\n';
		free(line);
		line = must(strndup(text + at, length));
		put_line(ctx->out, args->stream == STREAM_STDERR ? stderr : ctx->out->writer.file,
			 line);
	}
	out_end(ctx->out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	if (args->stream && !args->prog.by)
		return hint(ctx->err,
			    fail_usage(ctx->err, "a stream belongs to a program: add PROG"),
			    PROG_GRAMMAR);
	return args->stream ? print_stream(args, ctx) : follow_trace_pipe(ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_choice, stream, SHORTENS, "print this stream of PROG instead, and exit",
	      .choices = (const char *const[]){ "stdout", "stderr", NULL }),
	PARAM(NULL, param_prog, prog, 0, "the program whose stream to print"),
	{},
};

const struct command cmd_prog_tracelog = {
	.summary = "Print what programs write with bpf_printk(), until Ctrl-C",
	.details = "Reading removes the lines, so other readers miss them.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog tracelog\n"
		    "bpfgauge prog tracelog stderr name xdp_firewall",
};
