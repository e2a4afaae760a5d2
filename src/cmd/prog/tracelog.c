/* prog tracelog */
#include <fcntl.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/watch.h"
#include "cmd/commands.h"
#include "kernel/object.h"
#include "kernel/tracefs.h"

static int fail_to_open(int code, struct error *err)
{
	return tracefs_check(err) ?: fail_bpf(err, code, "cannot open the kernel's trace_pipe");
}

static int run(const void *args, const struct context *ctx)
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
		for (int i = 0; i < 1000 && getline(&line, &size, log) > 0; i++) {
			out_string(ctx->out, "", NULL, line);
			if (!ctx->out->json)
				text_put_safely(ctx->out->writer.file, line, "\n\t");
		}
		clearerr(log);
		ret = out_flush(ctx->out, ctx->err);
	}
	if (!ret)
		out_end(ctx->out);
	return ret;
}

const struct command cmd_prog_tracelog = {
	.summary = "Print what programs write with bpf_printk(), until Ctrl-C",
	.details = "Reading removes the lines from the trace buffer, so other readers miss them.\n",
	.run = run,
	.examples = "bpfgauge prog tracelog",
};
