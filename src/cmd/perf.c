/* perf show */
#include "attach/perf.h"

#include <linux/bpf.h>

#include "cmd/commands.h"
#include "kernel/container.h"

static void show(void *context, const struct perf_prog *prog)
{
	struct out *out = context;

	out_object(out, NULL);
	out_u64(out, "pid", "pid %llu", prog->pid);
	out_u64(out, "fd", "  fd %llu:", prog->fd);
	out_u64(out, "prog_id", " prog_id %llu", prog->prog_id);
	out_string(out, "fd_type", "  %s", prog->type_name);
	if (prog->type <= BPF_FD_TYPE_TRACEPOINT) {
		out_string(out, "tracepoint", "  %s", prog->name);
	} else if (*prog->name) {
		bool in_file = prog->type >= BPF_FD_TYPE_UPROBE;

		out_string(out, in_file ? "filename" : "func",
			   in_file ? "  filename %s" : "  func %s", prog->name);
		out_u64(out, "offset", "  offset %llu", prog->offset);
	} else {
		out_u64(out, "addr", "  addr %llu", prog->address);
	}
	out_text(out, "\n");
	out_end(out);
}

static int run(const void *args, const struct context *ctx)
{
	int ret;

	out_array(ctx->out, NULL);
	ret = perf_progs_each(show, ctx->out, ctx->err);
	if (ret)
		return ret;
	out_end(ctx->out);
	warn_if_processes_hidden("programs");
	return 0;
}

const struct command cmd_perf_show = {
	.summary = "List the programs that processes have on tracepoints and probes",
	.run = run,
	.examples = "bpfgauge perf show",
};
